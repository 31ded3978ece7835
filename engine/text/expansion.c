#include "expansion.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/parseutils.h>
#include <libavutil/time.h>

#define MAX_WORDS 4
#define MAX_DIGITS 64
/* Beyond this many seconds, microseconds would overflow. */
#define LATEST 9e12

/* `words` are the function's name and its arguments, and end with NULL. */
typedef int Expander(const Expansion *expansion, char *const *words);

void expand_clock(AVBPrint *out, const char *format, int64_t microseconds, bool local)
{
    const time_t seconds = av_rescale_rnd(microseconds, 1, AV_TIME_BASE, AV_ROUND_DOWN);
    char fraction[16];
    snprintf(fraction, sizeof(fraction), "%06d", (int)(microseconds - seconds * AV_TIME_BASE));
    AVBPrint plain;
    av_bprint_init(&plain, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (format = format ? format : "%Y-%m-%d %H:%M:%S"; *format;) {
        const bool counted = format[0] == '%' && av_isdigit(format[1]) && format[2] == 'N';
        const int length = counted ? 3 : format[0] == '%' && format[1] ? 2 : (int)strcspn(format + 1, "%") + 1;
        if (counted || av_strstart(format, "%N", NULL))
            av_bprintf(&plain, "%.*s", counted ? FFMAX(format[1] - '0', 1) : 3, fraction);
        else
            av_bprintf(&plain, "%.*s", length, format);
        format += length;
    }
    struct tm parts;
    if (plain.len && (local ? localtime_r : gmtime_r)(&seconds, &parts))
        av_bprint_strftime(out, plain.str, &parts);
    av_bprint_finalize(&plain, NULL);
}

static int evaluate(const Expansion *expansion, char *const *words, double *value)
{
    Expression expression = {0};
    const int status = text_expression_parse(expansion->filter, &expression, words[0], words[1]);
    *value = status < 0 ? 0 : expression_value(&expression, &expansion->variables->common);
    expression_free(&expression);
    return status;
}

static int expand_number(const Expansion *expansion, char *const *words)
{
    double value;
    const int status = evaluate(expansion, words, &value);
    av_bprintf(expansion->out, "%f", value);
    return status;
}

static int expand_integer(const Expansion *expansion, char *const *words)
{
    const char base = words[2][0];
    char *end = "";
    const long digits = words[3] ? strtol(words[3], &end, 10) : 0;
    if (!base || !strchr("duxX", base) || *end || digits < 0 || digits > MAX_DIGITS)
        return FILTER_ERROR(expansion->filter,
                            "Bad %%{%s}: give an expression, then d, u, x or X, then up to %d digits.", words[0],
                            MAX_DIGITS);
    double value;
    const int status = evaluate(expansion, words, &value);
    if (!(fabs(value) < 0x1p63)) {
        av_bprintf(expansion->out, "%.0f", value);
        return status;
    }
    int64_t whole = (int64_t)value;
    if (base != 'd' && whole >= INT32_MIN && whole < 0)
        whole = (uint32_t)whole;
    av_bprintf(expansion->out,
               base == 'x'   ? "%0*" PRIx64
               : base == 'X' ? "%0*" PRIX64
                             : "%0*" PRId64,
               (int)digits, whole);
    return status;
}

static int expand_frame_number(const Expansion *expansion, char *const *words)
{
    (void)words;
    av_bprintf(expansion->out, "%.0f", expansion->variables->common.n);
    return 0;
}

static int expand_picture_type(const Expansion *expansion, char *const *words)
{
    (void)words;
    av_bprint_chars(expansion->out, av_get_picture_type_char((int)expansion->variables->picture_type), 1);
    return 0;
}

static int expand_metadata(const Expansion *expansion, char *const *words)
{
    const AVDictionaryEntry *entry = av_dict_get(expansion->metadata, words[1], NULL, 0);
    av_bprintf(expansion->out, "%s", entry ? entry->value : words[2] ? words[2] : "");
    return 0;
}

static int expand_now(const Expansion *expansion, char *const *words)
{
    expand_clock(expansion->out, words[1], av_gettime(), !strcmp(words[0], "localtime"));
    return 0;
}

static void print_duration(AVBPrint *out, double seconds, bool wraps_daily)
{
    if (!(fabs(seconds) < LATEST)) {
        av_bprintf(out, " \?\?:\?\?:\?\?.\?\?\?");
        return;
    }
    const long long signed_total = llrint(seconds * 1000), total = llabs(signed_total), hours = total / 3600000;
    av_bprintf(out, "%c%02lld:%02lld:%02lld.%03lld", signed_total < 0 ? '-' : ' ', wraps_daily ? hours % 24 : hours,
               total / 60000 % 60, total / 1000 % 60, total % 1000);
}

static int expand_timestamp(const Expansion *expansion, char *const *words)
{
    const char *style = words[1] ? words[1] : "flt", *detail = words[3];
    int64_t offset = 0;
    if (words[2] && av_parse_time(&offset, words[2], true) < 0)
        return FILTER_ERROR(expansion->filter, "Bad offset '%s' in %%{pts}: give it in seconds.", words[2]);
    const double seconds = expansion->variables->common.t + (double)offset / AV_TIME_BASE;
    const bool local = !strcmp(style, "localtime"), is_hms = !strcmp(style, "hms");
    if (!strcmp(style, "flt"))
        av_bprintf(expansion->out, "%.6f", seconds);
    else if (!strcmp(style, "hms24hh") || (is_hms && (!detail || !strcmp(detail, "24HH"))))
        print_duration(expansion->out, seconds, !is_hms || detail);
    else if (!local && strcmp(style, "gmtime") != 0)
        return FILTER_ERROR(expansion->filter,
                            "Bad format '%s' in %%{pts}: use flt, hms, hms24hh, gmtime or localtime.",
                            is_hms ? detail : style);
    else if (fabs(seconds) < LATEST)
        expand_clock(expansion->out, detail, llrint(seconds * AV_TIME_BASE), local);
    return 0;
}

static int call(const Expansion *expansion, char *const *words, int arguments)
{
    static const struct {
        const char *name, *alias;
        int least, most;
        Expander *expand;
    } functions[] = {
        {"n", "frame_num", 0, 0, expand_frame_number},
        {"pts", "pts", 0, 3, expand_timestamp},
        {"localtime", "gmtime", 0, 1, expand_now},
        {"e", "expr", 1, 1, expand_number},
        {"eif", "expr_int_format", 2, 3, expand_integer},
        {"metadata", "metadata", 1, 2, expand_metadata},
        {"pict_type", "pict_type", 0, 0, expand_picture_type},
    };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(functions); i++) {
        if (strcmp(words[0], functions[i].name) != 0 && strcmp(words[0], functions[i].alias) != 0)
            continue;
        if (arguments < functions[i].least || arguments > functions[i].most)
            return FILTER_ERROR(expansion->filter, "%%{%s} takes %d to %d arguments. Write a colon inside one as \\:.",
                                words[0], functions[i].least, functions[i].most);
        return functions[i].expand(expansion, words);
    }
    return FILTER_ERROR(expansion->filter,
                        "There is no %%{%s}: use n, pts, localtime, gmtime, e, eif, metadata or pict_type.", words[0]);
}

/* The closing brace, past quotes and escapes, or the end of the text. */
static const char *call_end(const char *text)
{
    for (bool quoted = false; *text && (quoted || *text != '}'); text++) {
        if (*text == '\'')
            quoted = !quoted;
        else if (*text == '\\' && !quoted && text[1])
            text++;
    }
    return text;
}

static int split_and_call(const Expansion *expansion, const char *text)
{
    char *words[MAX_WORDS + 2] = {0};
    int count = 0, status = 0;
    do {
        if (!(words[count++] = av_get_token(&text, ":")))
            status = AVERROR(ENOMEM);
    } while (status >= 0 && *text++ == ':' && count <= MAX_WORDS);
    if (status >= 0)
        status = call(expansion, words, count - 1);
    while (count)
        av_free(words[--count]);
    return status;
}

/* `*text` moves from the opening brace to past the closing one. */
static int expand_call(const Expansion *expansion, const char **text)
{
    const char *start = *text, *end = call_end(start);
    if (!*end)
        return FILTER_ERROR(expansion->filter, "'%%%.40s' has no closing brace. Write a colon in it as \\:.", start);
    *text = end + 1;
    /* av_get_token() measures all the text that it is given, so it gets this call alone. */
    char *inside = av_strndup(start + 1, end - start - 1);
    const int status = inside ? split_and_call(expansion, inside) : AVERROR(ENOMEM);
    av_free(inside);
    return status;
}

int expand_text(const Expansion *expansion, const char *text)
{
    int status = 0;
    while (status >= 0 && *text) {
        const char character = *text++;
        if (character != '%')
            av_bprint_chars(expansion->out, character == '\\' && *text ? *text++ : character, 1);
        else if (*text == '{')
            status = expand_call(expansion, &text);
        else
            status = FILTER_ERROR(expansion->filter, "The text has a stray %%: write \\%%, or set expansion=none.");
    }
    return status;
}
