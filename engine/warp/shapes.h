/* The shapes that a warp samples with. None reaches further than two samples, unless it is widened. */
#pragma once

#include <stdbool.h>

#include "kernels/warp/warp.h"

typedef enum WarpShape {
    SHAPE_NEAREST,
    SHAPE_BILINEAR,
    SHAPE_BICUBIC,       /* Catmull and Rom's */
    SHAPE_LANCZOS,       /* of two lobes */
    SHAPE_SHARP_BICUBIC, /* swscale's, and that of the perspective filter */
    SHAPE_LAGRANGE_3,    /* the parabola through the sample before the point and the two after it */
    SHAPE_LAGRANGE_4,
    SHAPE_SPLINE16,
    SHAPE_GAUSSIAN,
    SHAPE_MITCHELL,
    SHAPE_WINDOWED_MITCHELL, /* what the v360 filter has under Mitchell's name */
} WarpShape;

/* Cubics, lowest power first: see WARP_SHAPE_PIECES. */
typedef struct ShapeTable {
    float pieces[WARP_SHAPE_PIECES + 1][4];
} ShapeTable;

void shape_tabulate(WarpShape shape, ShapeTable *table);

static inline int shape_radius(WarpShape shape)
{
    return shape == SHAPE_NEAREST || shape == SHAPE_BILINEAR ? 1 : 2;
}

static inline bool shape_can_widen(WarpShape shape)
{
    return shape != SHAPE_NEAREST && shape != SHAPE_LAGRANGE_3;
}
