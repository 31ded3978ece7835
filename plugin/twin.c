#include "twin.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

#include <libavutil/avstring.h>

#include "descriptor.h"
#include "link_operations.h"
#include "quirks.h"
#include "tool.h"
#include "written_options.h"

static void warn_of_newer_stock(void)
{
    fprintf(stderr,
            "cuvf: --auto is off: it knows FFmpeg 5.1 to 9.0, not %s. Name the filters, as in scale_cuvf, or update "
            "cuvf.\n",
            av_version_info());
}

bool auto_is_asked_for(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!switch_is_on("CUVF_AUTO", false) && !switch_is_on("CUVF_NVDEC", false))
        return false;
    if (!stock_is_newer_than_twins())
        return true;
    pthread_once(&once, warn_of_newer_stock);
    return false;
}

int swap_refuse(Swap *swap, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!swap->reason[0])
        vsnprintf(swap->reason, sizeof(swap->reason), format, arguments);
    va_end(arguments);
    return 0;
}

int swap_check_file(Swap *swap, const char *option)
{
    const char *path = setting_given(&swap->settings, option);
    struct stat about;
    if (!path || av_strstart(path, "data:", NULL))
        return 0;
    av_strstart(path, "file:", &path);
    return !stat(path, &about) && S_ISREG(about.st_mode) ? 0 : swap_refuse(swap, "%s is not a regular file", option);
}

const char *swap_producer_name(const Swap *swap)
{
    const AVFilterContext *context = swap->stock;
    do
        context = context->inputs[0]->src;
    while (av_match_name(context->filter->name, "format,noformat,null"));
    return context->filter->name;
}

bool swap_follows(const Swap *swap, const char *name)
{
    const AVFilterContext *context = swap->stock;
    return !strcmp(context->inputs[0]->src->filter->name, name);
}

int swap_guess_input_format(const Swap *swap, enum AVPixelFormat *format)
{
    Filter guesser = {.log = swap->stock};
    const int status = link_operations_create(&guesser.link_operations);
    *format = status < 0 ? AV_PIX_FMT_NONE : filter_guess_input_format(&guesser);
    link_operations_free(&guesser.link_operations);
    return status;
}

bool swap_is_premultiplied(const Swap *swap, int input)
{
#if HAS_LINK_ALPHA_MODE
    const AVFilterContext *context = swap->stock;
    return links_have_alpha_mode() && context->inputs[input]->alpha_mode == AVALPHA_MODE_PREMULTIPLIED;
#else
    (void)swap, (void)input;
    return false;
#endif
}

static const char *value_in(const AVDictionary *entries, const char *name)
{
    const AVDictionaryEntry *entry = av_dict_get(entries, name, NULL, AV_DICT_MATCH_CASE);
    return entry ? entry->value : NULL;
}

const char *setting_given(const StockSettings *settings, const char *name)
{
    return value_in(settings->given, name);
}

bool setting_is(const StockSettings *settings, const char *name, const char *values)
{
    const char *value = setting_given(settings, name);
    value = value ? value : value_in(settings->defaults, name);
    return value && av_match_list(value, values, ',');
}

int settings_put(StockSettings *settings, const char *name, const char *value)
{
    av_dict_set(&settings->defaults, name, NULL, AV_DICT_MATCH_CASE);
    return av_dict_set(&settings->given, name, value, AV_DICT_MATCH_CASE);
}

void settings_drop(StockSettings *settings, const char *names)
{
    for (const char *rest = names; *rest; rest += *rest == ',') {
        char name[64];
        const size_t length = strcspn(rest, ",");
        snprintf(name, sizeof(name), "%.*s", (int)length, rest);
        settings_put(settings, name, NULL);
        rest += length;
    }
}

void settings_clear(StockSettings *settings)
{
    av_dict_free(&settings->given);
    av_dict_free(&settings->defaults);
}
