#include "settings.h"

#include <math.h>
#include <string.h>

#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "plugin/stock.h"

static bool has_choice(const FilterType *type, const char *name)
{
    for (const AVOption *option = type->options; option->name; option++) {
        if (option->type == AV_OPT_TYPE_CONST && !strcmp(option->name, name))
            return true;
    }
    return false;
}

static void write_choices(AVBPrint *text, void *owner, const AVOption *option, int64_t value, const FilterType *twin)
{
    const char *best = NULL;
    for (const AVOption *choice = NULL; (choice = av_opt_next(owner, choice));) {
        if (choice->type != AV_OPT_TYPE_CONST || strcmp(choice->unit, option->unit) != 0)
            continue;
        const int64_t bits = choice->default_val.i64;
        if (option->type == AV_OPT_TYPE_FLAGS && bits && (value & bits) == bits)
            av_bprintf(text, "%s%s", text->len ? "+" : "", choice->name);
        else if (bits == value && (!best || !has_choice(twin, best)))
            best = choice->name;
    }
    if (!text->len && best)
        av_bprintf(text, "%s", best);
}

/* Leaves `text` empty for an option that is unset. */
static int write_value(AVBPrint *text, void *owner, const AVOption *option, const FilterType *twin)
{
    double number;
    int64_t integer;
    if (option->type == AV_OPT_TYPE_DOUBLE || option->type == AV_OPT_TYPE_FLOAT) {
        if (av_opt_get_double(owner, option->name, 0, &number) >= 0 && !isnan(number))
            av_bprintf(text, "%.17g", number);
        return 0;
    }
    if (option->unit && av_opt_get_int(owner, option->name, 0, &integer) >= 0)
        write_choices(text, owner, option, integer, twin);
    uint8_t *value = NULL;
    const int status = text->len ? 0 : av_opt_get(owner, option->name, 0, &value);
    if (value)
        av_bprintf(text, "%s", value);
    av_free(value);
    return status;
}

static bool is_alias(void *owner, const AVOption *option)
{
    const AVOption *first = NULL;
    while ((first = av_opt_next(owner, first)) && (first->type == AV_OPT_TYPE_CONST || first->offset != option->offset))
        continue;
    return first != option;
}

static int read_object(void *owner, const FilterType *twin, AVDictionary **settings)
{
    int status = 0;
    for (const AVOption *option = NULL; status >= 0 && (option = av_opt_next(owner, option));) {
        if (option->type == AV_OPT_TYPE_CONST || is_alias(owner, option) || av_opt_is_set_to_default(owner, option) > 0)
            continue;
        AVBPrint text;
        av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
        status = write_value(&text, owner, option, twin);
        if (status >= 0 && text.len)
            status = av_bprint_is_complete(&text) ? av_dict_set(settings, option->name, text.str, AV_DICT_MATCH_CASE)
                                                  : AVERROR(ENOMEM);
        av_bprint_finalize(&text, NULL);
    }
    return status;
}

#if HAS_INIT_DICTIONARY
/* These options are applied last, so their flags replace the filter's own unless they start with a sign. */
static int read_swscale_options(const AVFilterContext *stock, AVDictionary **settings)
{
    const AVOption *size = av_opt_find(stock->priv, "size", NULL, 0, 0);
    if (!is_stock_filter(stock, "scale") || !size || size->offset != offsetof(PrivateScale, size))
        return 0;
    const int status = av_dict_copy(settings, ((const PrivateScale *)stock->priv)->swscale_options, 0);
    const char *flags = setting(*settings, "sws_flags");
    if (status < 0 || !flags)
        return status;
    return av_dict_set(settings, "flags", flags, *flags == '+' || *flags == '-' ? AV_DICT_APPEND : 0);
}
#endif

int settings_read(const AVFilterContext *stock, const FilterType *twin, AVDictionary **settings)
{
    int status = stock->enable_str ? av_dict_set(settings, "enable", stock->enable_str, 0) : 0;
    if (status < 0 || !stock->filter->priv_class)
        return status;
    status = read_object(stock->priv, twin, settings);
    for (void *child = NULL; status >= 0 && (child = av_opt_child_next(stock->priv, child));)
        status = *(const AVClass **)child ? read_object(child, twin, settings) : 0;
#if HAS_INIT_DICTIONARY
    if (status >= 0)
        status = read_swscale_options(stock, settings);
#endif
    return status;
}

const char *setting(const AVDictionary *settings, const char *name)
{
    const AVDictionaryEntry *entry = av_dict_get(settings, name, NULL, AV_DICT_MATCH_CASE);
    return entry ? entry->value : NULL;
}

void settings_drop(AVDictionary **settings, const char *names)
{
    for (const char *rest = names; *rest; rest += *rest == ',') {
        char name[64];
        const size_t length = strcspn(rest, ",");
        snprintf(name, sizeof(name), "%.*s", (int)length, rest);
        av_dict_set(settings, name, NULL, AV_DICT_MATCH_CASE);
        rest += length;
    }
}

int settings_rename(AVDictionary **settings, const char *from, const char *to)
{
    const char *value = setting(*settings, from);
    const int status = value ? av_dict_set(settings, to, value, 0) : 0;
    settings_drop(settings, from);
    return status;
}
