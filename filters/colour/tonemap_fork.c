/* The tone mappers of Jellyfin's fork of FFmpeg: tonemap_cuda, and tonemapx for the CPU. */
#include <libavutil/eval.h>
#include <libavutil/pixdesc.h>

#include "tonemap.h"
#include "video/transfer.h"

#define NITS_PER_PEAK_UNIT 10

static const AVOption cuda_options[] = {
    PLACEHOLDER_OPTION(0, "tonemap"),    PLACEHOLDER_OPTION(1, "tonemap_mode"),
    PLACEHOLDER_OPTION(2, "transfer"),   PLACEHOLDER_OPTION(2, "t"),
    PLACEHOLDER_OPTION(3, "matrix"),     PLACEHOLDER_OPTION(3, "m"),
    PLACEHOLDER_OPTION(4, "primaries"),  PLACEHOLDER_OPTION(4, "p"),
    PLACEHOLDER_OPTION(5, "range"),      PLACEHOLDER_OPTION(5, "r"),
    PLACEHOLDER_OPTION(6, "format"),     PLACEHOLDER_OPTION(7, "apply_dovi"),
    PLACEHOLDER_OPTION(8, "tradeoff"),   PLACEHOLDER_OPTION(9, "peak"),
    PLACEHOLDER_OPTION(10, "param"),     PLACEHOLDER_OPTION(11, "desat"),
    PLACEHOLDER_OPTION(12, "threshold"), {0},
};

static const AVOption cpu_options[] = {
    PLACEHOLDER_OPTION(0, "tonemap"), PLACEHOLDER_OPTION(1, "transfer"),   PLACEHOLDER_OPTION(1, "t"),
    PLACEHOLDER_OPTION(2, "matrix"),  PLACEHOLDER_OPTION(2, "m"),          PLACEHOLDER_OPTION(3, "primaries"),
    PLACEHOLDER_OPTION(3, "p"),       PLACEHOLDER_OPTION(4, "range"),      PLACEHOLDER_OPTION(4, "r"),
    PLACEHOLDER_OPTION(5, "format"),  PLACEHOLDER_OPTION(6, "param"),      PLACEHOLDER_OPTION(7, "desat"),
    PLACEHOLDER_OPTION(8, "peak"),    PLACEHOLDER_OPTION(9, "apply_dovi"), {0},
};

/* The output has the input's format and range unless told otherwise. */
static int follow_input(Swap *swap)
{
    StockSettings *settings = &swap->settings;
    int status = 0;
    if (swap->inputs) {
        status = settings_put(settings, "format", av_get_pix_fmt_name(held_format(swap->output.format)));
    } else if (!setting_given(settings, "format") || setting_is(settings, "format", "same")) {
        enum AVPixelFormat input;
        if ((status = swap_guess_input_format(swap, &input)) >= 0)
            status = settings_put(settings, "format", av_get_pix_fmt_name(stored_format(input)));
    }
    if (status >= 0 && (!setting_given(settings, "range") || setting_is(settings, "range", "-1")))
        status = settings_put(settings, "range", "input");
    return status;
}

static int adapt_cuda(Swap *swap)
{
    StockSettings *settings = &swap->settings;
    int status = follow_input(swap);
    if (status >= 0 && (!setting_given(settings, "tonemap_mode") || setting_is(settings, "tonemap_mode", "auto")))
        status = settings_put(settings, "tonemap_mode", "itp");
    if (status >= 0 && setting_given(settings, "peak")) {
        char nits[128];
        snprintf(nits, sizeof(nits), "(%s)*%d", setting_given(settings, "peak"), NITS_PER_PEAK_UNIT);
        status = settings_put(settings, "peak_nits", nits);
    }
    /* These two tune work that is not done. */
    settings_drop(settings, "peak,tradeoff,threshold");
    if (setting_is(settings, "tonemap", "none,hable,0,5"))
        settings_drop(settings, "param");
    return status;
}

static double number_given(const StockSettings *settings, const char *name)
{
    double value = NAN;
    if (setting_given(settings, name))
        av_expr_parse_and_eval(&value, setting_given(settings, name), NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0,
                               NULL);
    return value;
}

static int put_number(StockSettings *settings, const char *name, double value)
{
    char text[32];
    snprintf(text, sizeof(text), "%.17g", value);
    return settings_put(settings, name, text);
}

/* Its peak is in tenths of SDR white, and its BT.2390 curve bends earlier than the Report's. */
static int adapt_cpu(Swap *swap)
{
    StockSettings *settings = &swap->settings;
    const double peak = number_given(settings, "peak");
    const double nits = fmax(peak / 10, 1.1) * TONEMAPX_WHITE_NITS;
    const double knee = number_given(settings, "param");
    if (swap->inputs && nits > PQ_PEAK_NITS)
        return swap_refuse(swap, "peak=%g is beyond PQ's", peak);
    swap->own = HLG_GAMMA_PER_CHANNEL | PEAK_AS_TONEMAPX;
    int status = follow_input(swap);
    if (status >= 0)
        status = settings_put(settings, "gamut", "clip");
    if (status >= 0 && peak >= 0) {
        settings_drop(settings, "peak");
        status = put_number(settings, "peak_nits", peak > 0 ? fmin(nits, PQ_PEAK_NITS) : 0);
    }
    if (status >= 0 && (!setting_given(settings, "tonemap") || setting_is(settings, "tonemap", "bt2390,7")))
        status = put_number(settings, "param", isnan(knee) ? 1 : av_clipd(knee, 0.5, 2));
    if (setting_is(settings, "tonemap", "none,hable,0,5"))
        settings_drop(settings, "param");
    return status;
}

/* It takes whatever is untagged for HDR10, and refuses no transfer. */
static void read_tags(const Filter *filter, const Video *given, Video *taken)
{
    (void)filter;
    taken->transfer = given->transfer == AVCOL_TRC_UNSPECIFIED ? AVCOL_TRC_SMPTE2084
                      : transfer_is_hdr(given->transfer)       ? given->transfer
                                                               : AVCOL_TRC_BT709;
    taken->primaries = given->primaries == AVCOL_PRI_UNSPECIFIED ? AVCOL_PRI_BT2020 : given->primaries;
    if (given->matrix == AVCOL_SPC_UNSPECIFIED)
        taken->matrix = AVCOL_SPC_BT2020_NCL;
}

const Twin tonemap_cuda_twin = {"tonemap_cuda", &tonemap_filter.type, .adapt = adapt_cuda,
                                .supplied_options = cuda_options, .yields_to_stock = true};
/* Where FFmpeg has tonemapx, it is weighed and tried like any other filter. */
const Twin tonemapx_twin = {"tonemapx", &tonemap_filter.type, .adapt = adapt_cpu, .read_tags = read_tags};
const Twin supplied_tonemapx_twin = {"tonemapx", &tonemap_filter.type, .adapt = adapt_cpu,
                                     .supplied_options = cpu_options, .yields_to_stock = true};
