#include "scanner.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "registry.h"

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \n\t\r");
}

/* av_get_token() does the tokenising throughout, so that quoting agrees with the stock parser's. */
static int skip_labels(const char **cursor)
{
    while (*(*cursor = skip_space(*cursor)) == '[') {
        ++*cursor;
        char *label = av_get_token(cursor, "]");
        if (!label)
            return AVERROR(ENOMEM);
        av_free(label);
        *cursor += **cursor == ']';
    }
    return 0;
}

static const Descriptor *named_filter(char *name)
{
    char *instance = strchr(name, '@');
    if (instance)
        *instance = '\0';
    const Descriptor *descriptor = registry_find(name);
    if (instance)
        *instance = '@';
    return descriptor;
}

static int scan_filter(const char *text, const char **cursor, int ordinal, Scan *scan)
{
    Mention mention = {.ordinal = ordinal, .begin = *cursor - text};
    mention.name = av_get_token(cursor, "=,;[");
    mention.name_end = *cursor - text;
    int status = mention.name ? 0 : AVERROR(ENOMEM);
    if (status >= 0 && **cursor == '=') {
        ++*cursor;
        status = (mention.arguments = av_get_token(cursor, "[],;")) ? 0 : AVERROR(ENOMEM);
    }
    mention.end = *cursor - text;

    if (status >= 0 && (scan->takes_all || (mention.descriptor = named_filter(mention.name)))) {
        Mention *grown = av_realloc_array(scan->mentions, scan->count + 1, sizeof(*grown));
        if (grown) {
            scan->mentions = grown;
            grown[scan->count++] = mention;
            return 0;
        }
        status = AVERROR(ENOMEM);
    }
    av_free(mention.name);
    av_free(mention.arguments);
    return status;
}

static int scan_text(const char *text, Scan *scan)
{
    if (!text)
        return 0;
    const char *cursor = skip_space(text);
    if (av_strstart(cursor, "sws_flags=", NULL) && strchr(cursor, ';'))
        cursor = strchr(cursor, ';') + 1;
    for (int ordinal = 0;; ordinal++, cursor++) {
        int status = skip_labels(&cursor);
        if (status < 0 || (status = scan_filter(text, &cursor, ordinal, scan)) < 0 ||
            (status = skip_labels(&cursor)) < 0)
            return status;
        if (*cursor != ',' && *cursor != ';')
            return 0;
    }
}

int scan_graph(const char *text, Scan *scan)
{
    *scan = (Scan){0};
    return scan_text(text, scan);
}

int scan_every_filter(const char *text, Scan *scan)
{
    *scan = (Scan){.takes_all = true};
    return scan_text(text, scan);
}

void scan_free(Scan *scan)
{
    for (int i = 0; i < scan->count; i++) {
        av_free(scan->mentions[i].name);
        av_free(scan->mentions[i].arguments);
    }
    av_freep(&scan->mentions);
    scan->count = 0;
}

int scan_rewrite(const char *text, const Scan *scan, int (*write)(AVBPrint *out, const char *text, const Mention *),
                 char **rewritten)
{
    AVBPrint out;
    av_bprint_init(&out, 0, AV_BPRINT_SIZE_UNLIMITED);
    int status = 0;
    size_t copied = 0;
    for (int i = 0; status >= 0 && i < scan->count; i++) {
        av_bprint_append_data(&out, text + copied, scan->mentions[i].begin - copied);
        status = write(&out, text, &scan->mentions[i]);
        copied = scan->mentions[i].end;
    }
    av_bprintf(&out, "%s", text + copied);
    if (status >= 0 && !av_bprint_is_complete(&out))
        status = AVERROR(ENOMEM);
    const int finalised = av_bprint_finalize(&out, status < 0 ? NULL : rewritten);
    return status < 0 ? status : finalised;
}
