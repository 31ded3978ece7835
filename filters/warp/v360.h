/* What v360's files share. */
#pragma once

#include "engine/warp/sphere.h"
#include "engine/warp/warp_filter.h"

enum { MONO, SIDE_BY_SIDE, TOP_AND_BOTTOM };

/* The options for the input, or those for the output. Angles are in degrees, and 0 means the projection's usual. */
typedef struct V360End {
    int kind, stereo;
    char *face_order, *face_turns;
    float pad;
    int pad_pixels;
    float fov[2], diagonal_fov;
} V360End;

typedef struct V360 {
    WarpFilter base;
    V360End in, out;
    int interp;
    int size[2];
    float angles[3]; /* yaw, pitch and roll */
    char *angle_order;
    int flips[3];
    float offsets[2];
    int masks, resets;

    Sphere sphere;
    WarpCurve curve;
    Matrix rotation;      /* commands add to it */
    WarpSizes eye;        /* the sizes of one eye's pictures */
    WarpStage second_eye; /* for one that starts between chroma samples */
} V360;

#define STATE V360
extern const AVOption v360_options[];
extern const GpuFilterType v360_filter;

static inline int eyes_along(const V360End *end, int axis)
{
    return end->stereo == (axis ? TOP_AND_BOTTOM : SIDE_BY_SIDE) ? 2 : 1;
}

/* By the `interp` option. */
WarpShape v360_shape(const V360 *self);

/* These keep `sphere`, `curve` and `eye` true to the options and the input, and log why if they cannot. */
int v360_view_init(V360 *self);
int v360_view_follow_size(V360 *self, const Video *in);
int v360_view_options_changed(Filter *filter);
