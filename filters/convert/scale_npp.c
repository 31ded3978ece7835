/* scale_npp, which existing scripts name and most FFmpeg builds lack. */
#include "engine/gpu_filter.h"

extern const GpuFilterType scale_filter;

static const AVOption options[] = {
    PLACEHOLDER_OPTION(0, "w"),
    PLACEHOLDER_OPTION(1, "h"),
    PLACEHOLDER_OPTION(2, "format"),
    PLACEHOLDER_OPTION(3, "s"),
    PLACEHOLDER_OPTION(4, "interp_algo"),
    PLACEHOLDER_OPTION(5, "force_original_aspect_ratio"),
    PLACEHOLDER_OPTION(6, "force_divisible_by"),
    PLACEHOLDER_OPTION(7, "reset_sar"),
    PLACEHOLDER_OPTION(8, "eval"),
    {0},
};

static int adapt(Swap *swap)
{
    static const char *const kernels[][2] = {{"nn,1", "nearest"},
                                             {"linear,2", "bilinear"},
                                             {"cubic,4,cubic2p_catmullrom,6", "bicubic"},
                                             {"super,8", "area"},
                                             {"lanczos,16", "lanczos"}};
    StockSettings *settings = &swap->settings;
    if (setting_is(settings, "format", "same"))
        settings_drop(settings, "format");
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kernels); i++) {
        if (setting_is(settings, "interp_algo", kernels[i][0]))
            return settings_put(settings, "interp_algo", kernels[i][1]);
    }
    return 0;
}

const Twin scale_npp_twin = {"scale_npp", &scale_filter.type, .adapt = adapt, .supplied_options = options};
