#include "recipe.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

#include "engine/importer.h"
#include "plugin/link_operations.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "roles.h"
#include "settings.h"

#define DEFAULT_NITS 100
#define TWIN_DESATURATION "2"
#define MAX_LENGTH 16

typedef struct Recipe {
    AVFilterContext *filters[MAX_LENGTH];
    int count;
    AVDictionary *settings; /* for tonemap_cuvf */
    char overrides[160];    /* for setparams, where the first zscale is told what its input is */
} Recipe;

/* zscale's numbers are those of H.273, as FFmpeg's are; -1 keeps the input's. */
static int zscale_option(const AVFilterContext *context, const char *name)
{
    int64_t value = -1;
    if (is_stock_filter(context, "zscale"))
        av_opt_get_int(context->priv, name, 0, &value);
    return (int)value;
}

static bool may_be_inside(const AVFilterContext *context)
{
    return (is_stock_filter(context, "zscale") || is_stock_filter(context, "format")) && may_be_replaced(context);
}

static bool find_filters(Recipe *recipe, AVFilterContext *tonemap)
{
    AVFilterContext *context = tonemap;
    for (int steps = 0; zscale_option(context, "t") != AVCOL_TRC_LINEAR; steps++) {
        context = context->inputs[0]->src;
        if (steps == MAX_LENGTH / 2 || !may_be_inside(context))
            return false;
    }
    bool has_passed = false;
    for (; recipe->count < MAX_LENGTH && (context == tonemap || may_be_inside(context));
         context = context->outputs[0]->dst) {
        recipe->filters[recipe->count++] = context;
        has_passed |= context == tonemap;
        if (zscale_option(context, "t") >= 0 && zscale_option(context, "t") != AVCOL_TRC_LINEAR)
            return has_passed;
    }
    return false;
}

static void note_overrides(Recipe *recipe)
{
    static const char *const options[][2] = {{"tin", "color_trc"}, {"pin", "color_primaries"}, {"min", "colorspace"}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(options); i++) {
        const int value = zscale_option(recipe->filters[0], options[i][0]);
        if (value >= 0)
            av_strlcatf(recipe->overrides, sizeof(recipe->overrides), ":%s=%d", options[i][1], value);
    }
    const int range = zscale_option(recipe->filters[0], "rin");
    if (range >= 0)
        av_strlcatf(recipe->overrides, sizeof(recipe->overrides), ":range=%s", range ? "pc" : "tv");
}

/* Later filters overwrite what earlier ones set. */
static int read_zscale(Recipe *recipe, const AVFilterContext *zscale, const FilterType *type, Reason *reason)
{
    static const char *const tags[] = {"transfer", "primaries", "matrix"};
    int status = 0;
    for (size_t i = 0; status >= 0 && i < FF_ARRAY_ELEMS(tags); i++) {
        if (zscale_option(zscale, tags[i]) > 0)
            status = av_dict_set_int(&recipe->settings, tags[i], zscale_option(zscale, tags[i]), 0);
    }
    if (status >= 0 && zscale_option(zscale, "range") >= 0)
        status = av_dict_set(&recipe->settings, "range", zscale_option(zscale, "range") ? "pc" : "tv", 0);

    AVDictionary *rest = NULL;
    if (status >= 0 && (status = settings_read(zscale, type, &rest)) >= 0) {
        if (zscale == recipe->filters[0] && setting(rest, "npl"))
            status = av_dict_set(&recipe->settings, "white_nits", setting(rest, "npl"), 0);
        settings_drop(&rest,
                      "transfer,primaries,matrix,out_range,transferin,primariesin,matrixin,in_range,npl,dither,agamma");
        for (const AVDictionaryEntry *entry = NULL; (entry = av_dict_get(rest, "", entry, AV_DICT_IGNORE_SUFFIX));) {
            if (!av_match_name(entry->value, "iw,ih"))
                give_reason(reason, "zscale's %s is not supported", entry->key);
        }
    }
    av_dict_free(&rest);
    return status;
}

/* The twin's peak is in units of npl when it is given, but is the metadata's nits over 100 when it is not. */
static int convert_peak(Recipe *recipe, Reason *reason)
{
    const double white = strtod(setting(recipe->settings, "white_nits"), NULL);
    const char *peak = setting(recipe->settings, "peak");
    if (!peak && white != DEFAULT_NITS)
        give_reason(reason, "an npl other than 100 needs a peak");
    char scaled[32];
    snprintf(scaled, sizeof(scaled), "%g", peak ? strtod(peak, NULL) * white / DEFAULT_NITS : 0);
    return av_dict_set(&recipe->settings, "peak", scaled, 0);
}

/* As it starts, the twin gives every curve a parameter, and turns Reinhard's contrast into an offset. */
static int restore_parameter(Recipe *recipe)
{
    const char *curve = setting(recipe->settings, "tonemap");
    const char *parameter = setting(recipe->settings, "param");
    if (!parameter || av_match_name(curve, "none,hable"))
        return av_dict_set(&recipe->settings, "param", NULL, 0);
    char contrast[32];
    snprintf(contrast, sizeof(contrast), "%.17g", 1 / (1 + strtod(parameter, NULL)));
    return strcmp(curve, "reinhard") ? 0 : av_dict_set(&recipe->settings, "param", contrast, 0);
}

static int read_recipe(Recipe *recipe, const AVFilterContext *tonemap, Reason *reason)
{
    const FilterType *type = twin_type(tonemap);
    const enum AVPixelFormat format = recipe->filters[recipe->count - 1]->outputs[0]->format;
    Layout layout;
    if (!layout_of(format, &layout) || !layout_of(recipe->filters[0]->inputs[0]->format, &layout)) {
        give_reason(reason, "its input or output format is not supported");
        return 0;
    }
    char defaults[192];
    snprintf(defaults, sizeof(defaults),
             "tonemap=none:desat=%s:white_nits=%d:primaries=bt2020:apply_dovi=0:gamut=clip:format=%s",
             TWIN_DESATURATION, DEFAULT_NITS, av_get_pix_fmt_name(stored_format(format)));
    int status = av_dict_parse_string(&recipe->settings, defaults, "=", ":", 0);
    for (int i = 0; status >= 0 && i < recipe->count; i++) {
        if (is_stock_filter(recipe->filters[i], "zscale"))
            status = read_zscale(recipe, recipe->filters[i], type, reason);
    }
    note_overrides(recipe);
    if (status < 0 || (status = settings_read(tonemap, type, &recipe->settings)) < 0 ||
        (status = restore_parameter(recipe)) < 0)
        return status;
    return convert_peak(recipe, reason);
}

int replace_recipe(AVFilterContext **tonemap, Reason *reason)
{
    Recipe recipe = {0};
    if (!find_filters(&recipe, *tonemap)) {
        give_reason(reason, "not between zscale=t=linear and a zscale back");
        return 0;
    }
    const AVFilterContext *stock_tonemap = *tonemap;
    int status = read_recipe(&recipe, *tonemap, reason);
    if (status >= 0 && !reason->text[0])
        status = replace_with(tonemap, twin_type(*tonemap), recipe.settings, reason);
    av_dict_free(&recipe.settings);
    if (status < 0 || reason->text[0])
        return status;

    /* The outermost links stay, with their formats. */
    bool is_after = false;
    for (int i = 0; i < recipe.count; i++) {
        if (recipe.filters[i] == stock_tonemap)
            is_after = true;
        else
            remove_filter(recipe.filters[i], is_after ? KEEP_OUTPUT_LINK : KEEP_INPUT_LINK);
    }
    AVFilterContext *overrides;
    if (!recipe.overrides[0] ||
        (status = private_graph_add((*tonemap)->graph, "setparams", recipe.overrides + 1, &overrides)) < 0)
        return status;
    return insert_filter((*tonemap)->inputs[0], overrides);
}
