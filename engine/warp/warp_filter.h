/* What the filters on the warp stage share. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "warp.h"

/* The head of such a filter's state, where it is named `base`. */
typedef struct WarpFilter {
    GpuFilter gpu;
    int shape; /* a WarpShape, or -1 for what the twin's own option says */
    int antialiases;
    WarpStage stage;
    bool (*is_stale)(enum AVFrameSideDataType type); /* init may set it; otherwise all that depends on the size is */
} WarpFilter;

/* Ends its option table. */
#define WARP_OPTIONS                                                                                           \
    OPTION_CHOICE("interp_algo", base.shape, "interp_algo", -1, -1, SHAPE_LANCZOS, "how to sample the input"), \
        CHOICE("interp_algo", "auto", -1), CHOICE("interp_algo", "nearest", SHAPE_NEAREST),                    \
        CHOICE("interp_algo", "bilinear", SHAPE_BILINEAR), CHOICE("interp_algo", "bicubic", SHAPE_BICUBIC),    \
        CHOICE("interp_algo", "lanczos", SHAPE_LANCZOS),                                                       \
        OPTION_BOOL("antialias", base.antialiases, 1, "average the input where it shrinks"), COMMON_OPTIONS

/* One with repeated edges and no mapping yet. `usual` is the shape unless interp_algo names one. */
Warp warp_filter_start(const WarpFilter *self, WarpShape usual);

/* In configure. */
int warp_filter_configure(WarpFilter *self, const Video *video, const LinkInfo *input, LinkInfo *output);

/* Adds an output with the properties of the turn's frame, but for those that a warp makes untrue. */
int warp_filter_new_output(Turn *turn, const Video *video, AVFrame **output);

/* The same, and queues the warp of the turn's frame into it. */
int warp_filter_run(WarpFilter *self, Turn *turn, const Warp *warp, const Video *video);

void warp_filter_uninit(Filter *filter);
