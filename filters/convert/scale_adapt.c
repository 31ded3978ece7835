/* How a stock scale's options become its twin's. */
#include <string.h>

#include <libavutil/pixdesc.h>

#include "plugin/quirks.h"
#include "scale.h"

/* Where swscale's own option counts, its flags replace the filter's unless they start with a sign. */
static int merge_flags(StockSettings *settings)
{
    const char *flags = setting_given(settings, "sws_flags");
    if (!flags || (STOCK_APPLIES_FLAGS_LAST && setting_given(settings, "flags")))
        return 0;
    return av_dict_set(&settings->given, "flags", flags, strspn(flags, "+-") ? AV_DICT_APPEND : 0);
}

/* Older versions also move chroma that is not subsampled, and the chroma that they make of RGB. */
static void check_positions(Swap *swap)
{
    static const char *const names[2][2] = {{"in_h_chr_pos", "in_v_chr_pos"}, {"out_h_chr_pos", "out_v_chr_pos"}};
    for (int i = 0; !STOCK_PLACES_ONLY_SUBSAMPLED_CHROMA && i < 4; i++) {
        const char *name = names[i / 2][i % 2];
        const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(i / 2 ? swap->output.format : swap->inputs->format);
        const bool is_paired = i % 2 == 0 && format->flags & AV_PIX_FMT_FLAG_RGB;
        if (setting_given(&swap->settings, name) && !(i % 2 ? format->log2_chroma_h : format->log2_chroma_w) &&
            (is_paired || !setting_is(&swap->settings, name, "0")))
            swap_refuse(swap, "%s is not supported for %s", name, format->name);
    }
}

static int adapt(Swap *swap)
{
    StockSettings *settings = &swap->settings;
    swap->own = swap_follows(swap, "scale") || swap_follows(swap, "scale2ref") ? KEEPS_SIZE : 0;
    swap->resizes = setting_is(settings, "eval", "frame");
    if (!STOCK_READS_COLOUR_TAGS &&
        av_pix_fmt_desc_get(swap->inputs->format)->flags & av_pix_fmt_desc_get(swap->output.format)->flags &
            AV_PIX_FMT_FLAG_RGB &&
        setting_given(settings, "out_color_matrix"))
        return swap_refuse(swap, "out_color_matrix on RGB is not supported");
    if (STOCK_READS_COLOUR_TAGS && !STOCK_SCALES_BY_FRAME_TAGS && implies_full_range(swap->inputs->format) &&
        setting_is(settings, "in_range", "limited,mpeg,tv"))
        return swap_refuse(swap, "a limited in_range on %s is not supported",
                           av_get_pix_fmt_name(swap->inputs->format));
    int status = merge_flags(settings);
    settings_drop(settings, "threads,sws_flags");
    /* Stock's defaults for these are numbers that stand for none. */
    av_dict_set(&settings->defaults, "param0", NULL, 0);
    av_dict_set(&settings->defaults, "param1", NULL, 0);
    check_positions(swap);
    /* Each version has its own idea of what these mean within a field. */
    if (setting_given(settings, "interl") &&
        (setting_given(settings, "in_v_chr_pos") || setting_given(settings, "out_v_chr_pos")))
        swap_refuse(swap, "interl with in_v_chr_pos or out_v_chr_pos is not supported");
    if (status >= 0 && swap->output.format != swap->inputs->format)
        status = settings_put(settings, "format", av_get_pix_fmt_name(held_format(swap->output.format)));
    return status;
}

/* Unless it is told to for each frame, the stock filter looks only at its reference's link. */
static int adapt_scale2ref(Swap *swap)
{
    if (setting_is(&swap->settings, "eval", "frame"))
        return swap_refuse(swap, "eval=frame is not supported");
    const int status = adapt(swap);
    swap->own |= AS_SCALE2REF;
    return status;
}

static bool needs_reference(const char *arguments)
{
    return !STOCK_SCALES_TO_A_REFERENCE && size_names_reference(arguments);
}

const Twin scale_twin = {"scale", &scale_twin_type.type, FOLLOWS_SIZE | READS_PALETTES, adapt,
                         .stock_is_too_old = needs_reference};
const Twin scale2ref_twin = {"scale2ref", &scale_twin_type.type, FOLLOWS_SIZE | READS_PALETTES | PASSES_SECOND_INPUT,
                             adapt_scale2ref};
