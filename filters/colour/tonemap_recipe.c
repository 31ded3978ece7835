/* The twin of a whole recipe: zscale to linear light, tonemap, and zscale back, with any `format` between. */
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

#include "tonemap.h"

#define DEFAULT_NITS 100
#define MAX_LENGTH 16

typedef int Naming(const char *name);

/* zscale also has short names of its own, such as 709 and 2020_ncl. */
static int tag_of(const StockSettings *zscale, const char *option, Naming *from_name, const char *short_names)
{
    const char *name = setting_given(zscale, option);
    if (!name || !strcmp(name, "input"))
        return -1;
    char key[32];
    snprintf(key, sizeof(key), " %s=", name);
    const char *entry = strstr(short_names, key);
    return entry ? (int)strtol(entry + strlen(key), NULL, 10) : from_name(name);
}

static int transfer_of(const StockSettings *zscale, const char *option)
{
    return tag_of(zscale, option, av_color_transfer_from_name, " 709=1 unspecified=2 601=6 2020_10=14 2020_12=15");
}

static int primaries_of(const StockSettings *zscale, const char *option)
{
    return tag_of(zscale, option, av_color_primaries_from_name, " 709=1 unspecified=2 170m=6 240m=7 2020=9");
}

static int matrix_of(const StockSettings *zscale, const char *option)
{
    return tag_of(zscale, option, av_color_space_from_name,
                  " 709=1 unspecified=2 470bg=5 170m=6 2020_ncl=9 2020_cl=10");
}

static int range_of(const StockSettings *zscale, const char *option)
{
    return tag_of(zscale, option, av_color_range_from_name, " limited=1 full=2");
}

static int put_tag(StockSettings *settings, const char *name, int tag)
{
    return tag > 0 ? av_dict_set_int(&settings->given, name, tag, 0) : 0;
}

static void note_stated_input(Video *stated, const StockSettings *zscale)
{
    if (transfer_of(zscale, "transferin") >= 0)
        stated->transfer = transfer_of(zscale, "transferin");
    if (primaries_of(zscale, "primariesin") >= 0)
        stated->primaries = primaries_of(zscale, "primariesin");
    if (matrix_of(zscale, "matrixin") >= 0)
        stated->matrix = matrix_of(zscale, "matrixin");
    if (range_of(zscale, "in_range") >= 0)
        stated->range = range_of(zscale, "in_range");
}

/* Later filters overwrite what earlier ones set. */
static int read_zscale(Swap *swap, StockSettings *zscale)
{
    int status = put_tag(&swap->settings, "transfer", transfer_of(zscale, "transfer"));
    if (status < 0 || (status = put_tag(&swap->settings, "primaries", primaries_of(zscale, "primaries"))) < 0 ||
        (status = put_tag(&swap->settings, "matrix", matrix_of(zscale, "matrix"))) < 0 ||
        (status = put_tag(&swap->settings, "range", range_of(zscale, "out_range"))) < 0)
        return status;
    settings_drop(zscale,
                  "transfer,primaries,matrix,out_range,transferin,primariesin,matrixin,in_range,npl,dither,agamma");
    for (const AVDictionaryEntry *entry = NULL;
         (entry = av_dict_get(zscale->given, "", entry, AV_DICT_IGNORE_SUFFIX));) {
        if (!av_match_name(entry->value, "iw,ih"))
            swap_refuse(swap, "zscale's %s is not supported", entry->key);
    }
    return 0;
}

/* Returns 1 once the recipe is whole, 0 if it goes on, or AVERROR_EOF if it is broken off. */
static int read_step(Swap *swap, int distance, bool *has_tonemap)
{
    const char *name;
    StockSettings step = {0};
    int status = swap_read_later(swap, distance, &name, &step);
    if (status >= 0 && (!name || !av_match_name(name, *has_tonemap ? "zscale,format" : "zscale,format,tonemap"))) {
        status = AVERROR_EOF;
    } else if (status >= 0 && !strcmp(name, "tonemap")) {
        *has_tonemap = true;
        status = av_dict_copy(&swap->settings.given, step.given, 0);
    } else if (status >= 0 && !strcmp(name, "zscale")) {
        const bool leaves_light =
            transfer_of(&step, "transfer") >= 0 && transfer_of(&step, "transfer") != AVCOL_TRC_LINEAR;
        if ((status = read_zscale(swap, &step)) >= 0 && leaves_light)
            status = *has_tonemap ? 1 : AVERROR_EOF;
    }
    settings_clear(&step);
    return status;
}

/* The stock peak is in units of npl when it is given, but is the metadata's nits over 100 when it is not. */
static int convert_levels(Swap *swap, double white)
{
    StockSettings *settings = &swap->settings;
    const char *peak = setting_given(settings, "peak");
    if (!peak && white != DEFAULT_NITS)
        return swap_refuse(swap, "an npl other than 100 needs a peak");
    if (setting_is(settings, "tonemap", "none,hable"))
        settings_drop(settings, "param");
    char levels[128];
    snprintf(levels, sizeof(levels), "peak=%g:white_nits=%g", peak ? strtod(peak, NULL) * white / DEFAULT_NITS : 0,
             white);
    return av_dict_parse_string(&settings->given, levels, "=", ":", 0);
}

static int adapt(Swap *swap)
{
    StockSettings *settings = &swap->settings;
    if (strcmp(swap->name, "zscale") != 0 || transfer_of(settings, "transfer") != AVCOL_TRC_LINEAR)
        return swap_refuse(swap, "it moves only as part of the tone-mapping recipe");
    swap->own = setting_is(settings, "agamma", "0,false") ? 0 : HLG_GAMMA_PER_CHANNEL;
    const double white = setting_given(settings, "npl") ? strtod(setting_given(settings, "npl"), NULL) : DEFAULT_NITS;
    note_stated_input(&swap->stated, settings);
    settings_clear(settings);

    int status = av_dict_parse_string(
        &settings->given, "tonemap=none:desat=2:primaries=bt2020:apply_dovi=0:gamut=clip:range=input", "=", ":", 0);
    bool has_tonemap = false;
    for (swap->absorbed = -1; !status;)
        status = ++swap->absorbed < MAX_LENGTH ? read_step(swap, swap->absorbed, &has_tonemap) : AVERROR_EOF;
    if (status == AVERROR_EOF)
        return swap_refuse(swap, "zscale=t=linear is not followed by tonemap and a zscale back");
    swap->name = "zscale+tonemap";
    const enum AVPixelFormat format = swap_output_format(swap, swap->absorbed);
    if (status < 0)
        return status;
    if (!layout_of(format, &(Layout){0}))
        return swap_refuse(swap, "it ends in %s: put format= straight after it", av_get_pix_fmt_name(format));
    status = settings_put(settings, "format", av_get_pix_fmt_name(held_format(format)));
    return status < 0 ? status : convert_levels(swap, white);
}

/* zscale goes by every tag. */
static void read_tags(const Filter *filter, const Video *given, Video *taken)
{
    const Video *stated = &filter->as_stock->stated;
    taken->transfer = stated->transfer == AVCOL_TRC_UNSPECIFIED ? given->transfer : stated->transfer;
    taken->primaries = stated->primaries == AVCOL_PRI_UNSPECIFIED ? given->primaries : stated->primaries;
    taken->siting = given->siting;
    if (stated->matrix != AVCOL_SPC_UNSPECIFIED && taken->matrix != AVCOL_SPC_RGB)
        taken->matrix = stated->matrix;
    if (stated->range != AVCOL_RANGE_UNSPECIFIED)
        taken->range = stated->range;
}

const Twin recipe_twin = {"zscale,tonemap", &tonemap_filter.type, FOLLOWS_SIZE, adapt, read_tags};
