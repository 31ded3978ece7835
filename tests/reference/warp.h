/* Warps, sample by sample in double precision, as docs/filters/warp.md describes them. */
#pragma once

#include "planes.h"

typedef struct WarpModel {
    /* From a point of the output to one of the input, in pixels. False where the model does not say. */
    bool (*map)(const void *context, const double out[2], double in[2]);
    const void *context;
    const char *kernel; /* as interp_algo or v360's interp names it, or "sharp" for a bicubic of -0.6 */
    enum { NEVER_WIDENED, WIDENED_FROM_4_TO_3, ALWAYS_WIDENED } widening;
    enum { BEYOND_REPEATS, BEYOND_MIRRORS, BEYOND_IS_FILL, BEYOND_IS_THE_GLOBE } beyond;
    int fill[4];
} WarpModel;

/* Checks that `actual` is within one level of the model wherever that is sure, which must be most of it. */
void check_warp(const AVFrame *actual, const AVFrame *in, const WarpModel *model);

/* A `map` whose context is nine doubles, row by row. */
bool map_by_matrix(const void *context, const double out[2], double in[2]);
