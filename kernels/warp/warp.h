/* Warping: each output sample is read from wherever a mapping says. Positions here count samples from the first one's
 * centre. Within a tile they are relative to a sample nearby, so that a float has bits left for the fraction. */
#pragma once

#include "kernels/lib/samples.h"

#define WARP_TILE 32 /* samples a side */
#define WARP_RUN 16  /* samples for each thread */
#define WARP_TILE_THREADS (WARP_TILE * WARP_TILE / WARP_RUN)
#define WARP_BLOCK_TILES 2
#define WARP_THREADS (WARP_BLOCK_TILES * WARP_TILE_THREADS)
#define WARP_MOST_WIDENING 32
#define WARP_FLOAT_DEPTH 12 /* deeper samples need positions in double precision */

/* A shape is a row of cubics, each from -1 to 1, that cover distances from -2 to 2. One of zeros follows. */
#define WARP_SHAPE_PIECES 64

/* A mesh starts with a WarpTile for each tile, row by row. Offsets in it count these units. */
#define WARP_MESH_UNIT 16

enum WarpTileFlags {
    WARP_HIDDEN = 1,     /* it is all fill, and has no data */
    WARP_LISTED = 2,     /* its data is a list of positions, not a WarpPatch */
    WARP_WIDENED = 4,    /* it shrinks enough for the shape to be widened */
    WARP_SEAMED = 8,     /* its list has a WARP_AT_SEAM */
    WARP_QUARTERED = 16, /* it has a patch for each quarter, row by row; each is laid out as if for the whole */
};

typedef struct WarpTile {
    uint32_t flags, data;
    uint32_t corners[2]; /* of the box that a patch's positions lie in: signed 16-bit x, and y above it */
} WarpTile;
KERNEL_SIZE(WarpTile, WARP_MESH_UNIT)

/* Bicubics, by axis, power of y and power of x, where those run from -1 to 1 between the tile's outer samples. */
typedef struct WarpPatch {
    float places[2][4][4];   /* from the box's first corner */
    float scales[2][4][4];   /* input samples for each output sample */
    float residues[2][4][4]; /* what `places` lost in rounding */
} WarpPatch;
KERNEL_SIZE(WarpPatch, 384)
KERNEL_OFFSET(WarpPatch, residues, 256)

/* A list has two words for each sample: x and y plus the margin, in fixed point. Two floats, the shape's widths, follow
 * them in a widened tile. */
#define WARP_LIST_MARGIN 64
#define WARP_LIST_FRACTION_BITS 17
#define WARP_AT_SEAM 0xFFFFFFFFU /* for x; y is then the offset of a WarpSeam */

/* A sample whose taps do not lie side by side in the input. Only as many as the shape has are stored. */
typedef struct WarpSeam {
    float fractions[2];
    uint32_t unused[2];
    uint32_t taps[16]; /* x, and y in the upper half */
} WarpSeam;
KERNEL_OFFSET(WarpSeam, taps, 16)

/* One plane. Pairs are across and down. */
typedef struct WarpJob {
    SampleGrid in, out; /* a step is a pixel of `channels` samples */
    double matrix[3][3];
    DeviceAddress mesh;
    float spacing[2], in_origin[2], out_origin[2]; /* position i is pixel origin + i * spacing */
    int32_t in_size[2], out_size[2];
    float low[2], high[2]; /* beyond these is fill */
    int32_t first_unfilled[2];
    float sharpness[2];    /* how much a sample's share of picture grows for each step inside those */
    float fill[4];         /* codes, by channel */
    int32_t fill_offset;   /* of an input pixel that is the fill instead, or -1 */
    int32_t hard_channels; /* a bit for each that is never mixed with fill */
    int32_t mask_channel;  /* this one says where the picture is, or -1 */
    int32_t channels;
    int32_t first_row; /* of blocks */
    int32_t is_staged; /* its tiles may go through shared memory */
    int32_t widens;    /* the matrix may shrink enough for that */
    int32_t unused;
} WarpJob;
KERNEL_SIZE(WarpJob, 232)

typedef struct WarpParams {
    WarpJob jobs[4];
    DeviceAddress matrix; /* of nine doubles that map pixels, to use instead of the jobs' own; or 0 */
    DeviceAddress shape;
    int32_t radius;      /* of the shape: 1 or 2 */
    float fraction_gain; /* 0 for the nearest sample, which the host has made the one before; otherwise 1 */
    float ramp[2];       /* at scale s the shape is min(s, ramp[0] * s + ramp[1]) wide */
    int32_t mirror;      /* all ones, or 0 to repeat the edge */
    uint32_t mask;
    int32_t shift;
    float unit; /* 2 to the power of -shift */
    float highest_code;
    float threshold; /* added before rounding down; a multiple of 1/128 */
} WarpParams;
KERNEL_SIZE(WarpParams, 984)
