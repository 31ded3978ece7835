/* The twins of zscale, which take in the filters after it for as long as the pictures are floating point. */
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

#include "plugin/later_filters.h"
#include "plugin/quirks.h"
#include "zscale.h"

#define MAX_CHAIN 32

typedef struct Chain {
    Swap *swap;
    int stages, zscales;
    bool has_tonemap, ends_in_light;
} Chain;

static bool has_flags(enum AVPixelFormat format, uint64_t flags)
{
    return format != AV_PIX_FMT_NONE && (av_pix_fmt_desc_get(format)->flags & flags) == flags;
}

static bool is_float(enum AVPixelFormat format)
{
    return has_flags(format, AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_RGB);
}

/* Gives an option of scale to the stage under another name. */
static int rename_setting(StockSettings *settings, const char *name, const char *new_name)
{
    const char *value = setting_given(settings, name);
    const int status = value && !setting_is(settings, name, "auto")
                           ? av_dict_set(&settings->given, new_name, value, AV_DICT_DONT_OVERWRITE)
                           : 0;
    settings_drop(settings, name);
    return status;
}

static int adapt_scale(Swap *swap, StockSettings *settings)
{
    settings_drop(settings, "threads");
    for (const AVDictionaryEntry *at = NULL; (at = av_dict_get(settings->given, "", at, AV_DICT_IGNORE_SUFFIX));) {
        const bool is_colour = av_match_name(at->key, "out_color_matrix,out_range");
        if (is_colour
                ? !av_match_name(at->value, "bt709,bt601,bt470,smpte170m,bt2020,fcc,smpte240m,full,limited")
                : !av_match_name(at->key, "w,h,size,flags,sws_flags,force_original_aspect_ratio,force_divisible_by"))
            return swap_refuse(swap, "the %s of the scale after it is not supported", at->key);
    }
    int status = 0;
    if (setting_given(settings, "force_original_aspect_ratio"))
        status = settings_put(settings, "force_original_aspect_ratio",
                              setting_is(settings, "force_original_aspect_ratio", "decrease") ? "1" : "2");
    if (status < 0 || (status = rename_setting(settings, "sws_flags", "flags")) < 0 ||
        (status = rename_setting(settings, "out_color_matrix", "matrix")) < 0)
        return status;
    return av_dict_set_int(&settings->given, "kind", STAGE_SCALE, 0);
}

static void note_transfer(Chain *chain, const StockSettings *zscale)
{
    if (setting_given(zscale, "transfer"))
        chain->ends_in_light = setting_is(zscale, "transfer", "linear");
}

static int add_stage(Chain *chain, LaterFilter *later)
{
    Swap *swap = chain->swap;
    const char *skipped = getenv("CUVF_AUTO_SKIP");
    int status = 0;
    if (swap->inputs && skipped && av_match_list(later->name, skipped, ','))
        return swap_refuse(swap, "CUVF_AUTO_SKIP");
    if (!strcmp(later->name, "tonemap")) {
        if (chain->has_tonemap)
            return swap_refuse(swap, "a second tonemap is not supported");
        chain->has_tonemap = true;
        swap->name = "zscale+tonemap";
        status = av_dict_set_int(&later->settings.given, "kind", STAGE_TONEMAP, 0);
    } else if (!strcmp(later->name, "scale")) {
        status = is_float(later->format) ? swap_refuse(swap, "a scale in floating point is not supported")
                                         : adapt_scale(swap, &later->settings);
    } else if (++chain->zscales > MAX_ZSCALES) {
        return swap_refuse(swap, "more than %d zscale filters in a row are not supported", MAX_ZSCALES);
    } else {
        note_transfer(chain, &later->settings);
    }
    char name[32];
    char *text = NULL;
    snprintf(name, sizeof(name), "later%d", chain->stages++ - 1);
    if (status >= 0 && (status = av_dict_get_string(later->settings.given, &text, '=', ':')) >= 0)
        status = settings_put(&swap->settings, name, text);
    av_free(text);
    return status;
}

static bool has_whole_chroma(const LinkInfo *link)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(link->format);
    return !(link->width % (1 << format->log2_chroma_w)) && !(link->height % (1 << format->log2_chroma_h));
}

/* Stock has only been configured so far. What it would refuse on the first frame is left to it. */
static void check_first(Swap *swap)
{
    const LinkInfo *in = swap->inputs;
    const LinkInfo *out = &swap->output;
    if (!has_whole_chroma(in) || !has_whole_chroma(out))
        swap_refuse(swap, "it takes no odd size with subsampled chroma");
    if (!has_flags(out->format, AV_PIX_FMT_FLAG_RGB) &&
        (setting_is(&swap->settings, "matrix", "gbr") ||
         (!STOCK_READS_COLOUR_TAGS && has_flags(in->format, AV_PIX_FMT_FLAG_RGB) &&
          !setting_given(&swap->settings, "matrix"))))
        swap_refuse(swap, "it needs a matrix for %s", av_get_pix_fmt_name(out->format));
    if (STOCK_ZSCALE_PREMULTIPLIES && has_flags(in->format, AV_PIX_FMT_FLAG_ALPHA))
        swap_refuse(swap, "alpha is not supported");
}

static int adapt(Swap *swap)
{
    Chain chain = {swap, 1, 1};
    enum AVPixelFormat format = swap->output.format;
    int status = 0;
    check_first(swap);
    while (status >= 0 && !swap->reason[0] && is_float(format)) {
        LaterFilter later = {0};
        if (++swap->absorbed < MAX_CHAIN && (status = later_filter_read(swap, swap->absorbed, &later)) < 0)
            return status;
        if (!later.name || !av_match_name(later.name, "zscale,tonemap,scale,format,null"))
            swap_refuse(swap, "it hands on %s frames", av_get_pix_fmt_name(format));
        else if (!av_match_name(later.name, "format,null"))
            status = add_stage(&chain, &later);
        format = later.format;
        settings_clear(&later.settings);
    }
    if (status < 0 || swap->reason[0] || !layout_of(format, &(Layout){0}))
        return status;
    return settings_put(&swap->settings, "format", av_get_pix_fmt_name(held_format(format)));
}

/* Nothing is negotiated yet. The chain is taken to be floating point, and to end where a format of integers is named.
 */
static int adapt_supplied(Swap *swap)
{
    Chain chain = {swap, 1, 1};
    enum AVPixelFormat format = AV_PIX_FMT_NONE;
    int status = 0;
    note_transfer(&chain, &swap->settings);
    for (int distance = 1; status >= 0 && !swap->reason[0] && distance == swap->absorbed + 1 && distance < MAX_CHAIN;
         distance++) {
        LaterFilter later;
        if ((status = later_filter_read(swap, distance, &later)) >= 0 && later.name) {
            const char *list = strcmp(later.name, "format") ? NULL : setting_given(&later.settings, "pix_fmts");
            if (list) {
                format = av_get_pix_fmt(list);
                swap->absorbed += is_float(format);
            } else if (av_match_name(later.name, "zscale,tonemap")) {
                format = AV_PIX_FMT_NONE;
                status = add_stage(&chain, &later);
                swap->absorbed++;
            }
        }
        settings_clear(&later.settings);
    }
    if (is_float(format) || (chain.ends_in_light && later_filter_feeds(swap, swap->absorbed, "tonemap")))
        swap_refuse(swap, "only format, zscale and tonemap may come between zscale=t=linear and the zscale back");
    if (status < 0 || !layout_of(format, &(Layout){0}))
        return status;
    return settings_put(&swap->settings, "format", av_get_pix_fmt_name(stored_format(format)));
}

const Twin zscale_twin = {"zscale", &zscale_twin_type.type, FOLLOWS_SIZE, adapt};
const Twin supplied_zscale_twin = {"zscale", &zscale_twin_type.type, .adapt = adapt_supplied,
                                   .supplied_options = ZSCALE_OPTIONS, .yields_to_stock = true};
