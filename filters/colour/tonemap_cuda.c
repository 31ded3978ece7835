/* The Jellyfin fork's tonemap_cuda, for the FFmpeg builds that lack it. */
#include <libavutil/pixdesc.h>

#include "engine/gpu_filter.h"

#define NITS_PER_PEAK_UNIT 10

extern const GpuFilterType tonemap_filter;

static const AVOption options[] = {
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

/* The output has the input's format and range unless told otherwise. */
static int follow_input(Swap *swap)
{
    StockSettings *settings = &swap->settings;
    int status = 0;
    if (!setting_given(settings, "format") || setting_is(settings, "format", "same")) {
        enum AVPixelFormat input;
        if ((status = swap_guess_input_format(swap, &input)) >= 0)
            status = settings_put(settings, "format", av_get_pix_fmt_name(stored_format(input)));
    }
    if (status >= 0 && (!setting_given(settings, "range") || setting_is(settings, "range", "-1")))
        status = settings_put(settings, "range", "input");
    return status;
}

static int adapt(Swap *swap)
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

const Twin tonemap_cuda_twin = {"tonemap_cuda", &tonemap_filter.type, .adapt = adapt, .supplied_options = options,
                                .yields_to_stock = true};
