#include "aliases.h"

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

#include "engine/importer.h"
#include "engine/options.h"
#include "plugin/link_operations.h"
#include "plugin/registry.h"
#include "plugin/stock.h"
#include "settings.h"
#include "twins.h"

#define NITS_PER_JELLYFIN_PEAK_UNIT 10

/* A placeholder only collects text. */
typedef struct Placeholder {
    Filter filter;
    char *values[16];
} Placeholder;

#define STATE Placeholder
#define TEXT(index, name) OPTION_STRING(name, values[index], NULL, "see cuvf --auto")

static const AVOption scale_options[] = {
    TEXT(0, "w"),
    TEXT(1, "h"),
    TEXT(2, "format"),
    TEXT(3, "s"),
    TEXT(4, "interp_algo"),
    TEXT(5, "force_original_aspect_ratio"),
    TEXT(6, "force_divisible_by"),
    TEXT(7, "reset_sar"),
    TEXT(8, "eval"),
    {0},
};

static const AVOption transpose_options[] = {TEXT(0, "dir"), TEXT(1, "passthrough"), {0}};

static const AVOption tonemap_options[] = {
    TEXT(0, "tonemap"),    TEXT(1, "tonemap_mode"),
    TEXT(2, "transfer"),   TEXT(2, "t"),
    TEXT(3, "matrix"),     TEXT(3, "m"),
    TEXT(4, "primaries"),  TEXT(4, "p"),
    TEXT(5, "range"),      TEXT(5, "r"),
    TEXT(6, "format"),     TEXT(7, "apply_dovi"),
    TEXT(8, "tradeoff"),   TEXT(9, "peak"),
    TEXT(10, "param"),     TEXT(11, "desat"),
    TEXT(12, "threshold"), {0},
};

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)inputs, (void)output;
    return FILTER_ERROR(filter, "%s needs a GPU, and cuvf --auto found none.", filter->type->name);
}

static bool is_set_to(const AVDictionary *settings, const char *name, const char *values)
{
    return setting(settings, name) && av_match_name(setting(settings, name), values);
}

static int adapt_scale(AVFilterContext *old, AVDictionary **settings)
{
    static const char *const kernels[][2] = {{"nn,1", "nearest"},
                                             {"linear,2", "bilinear"},
                                             {"cubic,4,cubic2p_catmullrom,6", "bicubic"},
                                             {"super,8", "area"},
                                             {"lanczos,16", "lanczos"}};
    (void)old;
    settings_drop(settings, is_set_to(*settings, "format", "same") ? "eval,format" : "eval");
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kernels); i++) {
        if (is_set_to(*settings, "interp_algo", kernels[i][0]))
            return av_dict_set(settings, "interp_algo", kernels[i][1], 0);
    }
    return 0;
}

/* Its output has the input's format unless told otherwise. `tradeoff` and `threshold` tune work that is not done. */
static int adapt_tonemap(AVFilterContext *old, AVDictionary **settings)
{
    Filter *placeholder = our_filter(old);
    int status = av_dict_parse_string(settings, "tonemap=none:desat=0.5:format=same", "=", ":", AV_DICT_DONT_OVERWRITE);
    if (status >= 0 && is_set_to(*settings, "format", "same") &&
        (status = link_operations_create(&placeholder->link_operations)) >= 0) {
        const enum AVPixelFormat input = filter_guess_input_format(placeholder);
        status = av_dict_set(settings, "format", av_get_pix_fmt_name(stored_format(input)), 0);
    }
    char nits[128];
    if (status >= 0 && setting(*settings, "peak")) {
        snprintf(nits, sizeof(nits), "(%s)*%d", setting(*settings, "peak"), NITS_PER_JELLYFIN_PEAK_UNIT);
        status = av_dict_set(settings, "peak_nits", nits, 0);
    }
    settings_drop(settings, "peak,tradeoff,threshold");
    if (is_set_to(*settings, "tonemap_mode", "auto"))
        settings_drop(settings, "tonemap_mode");
    return status;
}

static const FilterOps ops = {.offer = offer};

#define PLACEHOLDER(name, options)                                                \
    {                                                                             \
        name, "Becomes a cuvf filter.", options, sizeof(Placeholder), .ops = &ops \
    }

static const struct {
    FilterType placeholder;
    const char *twin;
    int (*adapt)(AVFilterContext *old, AVDictionary **settings);
    bool also_replaces_stock;
} aliases[] = {
    {PLACEHOLDER("scale_npp", scale_options), "scale_cuvf", adapt_scale, true},
    {PLACEHOLDER("transpose_npp", transpose_options), "transpose_cuvf", NULL, true},
    {PLACEHOLDER("tonemap_cuda", tonemap_options), "tonemap_cuvf", adapt_tonemap},
};

void aliases_register(void)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(aliases); i++)
        registry_add(&aliases[i].placeholder);
}

static int replace(AVFilterContext *old, size_t index)
{
    const FilterType *type = registry_find(aliases[index].twin)->type;
    const bool is_placeholder = our_filter(old);
    AVDictionary *settings = NULL;
    Reason reason = {0};
    int status = settings_read(old, type, &settings);
    if (status >= 0 && aliases[index].adapt)
        status = aliases[index].adapt(old, &settings);
    if (status >= 0)
        status = replace_with(&old, type, settings, &reason);
    av_dict_free(&settings);
    if (status < 0 || !reason.text[0] || !is_placeholder)
        return status;
    return FILTER_ERROR(old->priv, "%s cannot stand in for it: %s.", type->name, reason.text);
}

/* A replacement takes the old filter's place in the list. */
int aliases_replace(AVFilterGraph *graph)
{
    int status = 0;
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        for (size_t k = 0; status >= 0 && k < FF_ARRAY_ELEMS(aliases); k++) {
            AVFilterContext *context = graph->filters[i];
            const Filter *filter = our_filter(context);
            if (filter ? filter->type == &aliases[k].placeholder
                       : aliases[k].also_replaces_stock && is_stock_filter(context, aliases[k].placeholder.name))
                status = replace(context, k);
        }
    }
    return status;
}
