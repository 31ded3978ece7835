/* What the two ways of describing a tile share. */
#pragma once

#include "kernels/warp/warp.h"
#include "mesh.h"

typedef struct Builder {
    const WarpPlane *plane;
    const WarpCurve *curve;
    uint8_t *bytes;
    size_t size, room;
} Builder;

/* A source, in the kernel's positions. */
typedef struct Spot {
    WarpSource source;
    double at[2];
    double first[2], last[2]; /* the cell's samples */
} Spot;

/* For the output sample at x, y, which need not be whole. */
WarpSource builder_source(const Builder *self, double x, double y);

/* A position that is far outside the picture, or NaN, is brought within WARP_LIST_MARGIN of it. */
Spot spot_of(const WarpPlane *plane, const WarpSource *source);

/* Gives the offset of `size` more bytes, in units, or an AVERROR. They are a copy of `data`, or zeros for NULL. */
int64_t builder_append(Builder *self, const void *data, size_t size);

/* These two describe the tile at `left`, `top`, and return 0 or an AVERROR. The first returns 1 if no patches fit. */
int builder_add_patches(Builder *self, int left, int top, WarpTile *tile);
int builder_add_list(Builder *self, int left, int top, WarpTile *tile);
