/* The kernels of transitions. Each mixes two pictures; a `share` is that of the first. */
#pragma once

#include "pairs.h"

/* ---- mix: each sample from the two at its place */

typedef enum MixKind {
    MIX_EVEN,          /* by the lane's gains */
    MIX_BY_DIFFERENCE, /* the share is 2^(k0 * (1 + ln(k1 + k2 * |first - second|))) */
    MIX_DISSOLVE,      /* pixels whose random number is below `threshold` show the first picture */
    /* The share is a smooth step from 0 to 1, of this function of the column's value c and the row's r: */
    MIX_RAMP,   /* k0 * c * r + k1 * c + k2 * r + k3, but 0 where r is not below k4 */
    MIX_CIRCLE, /* k1 * sqrt(c + r) + k3 */
    MIX_SWEEP,  /* atan2(c, r) + k3 */
} MixKind;

typedef struct MixLane {
    float gains[2];
    float colour; /* added to the result of an even mix, and otherwise to the second picture */
} MixLane;

typedef struct MixParams {
    PicturePair pair;
    MixLane lanes[4][4];
    DeviceAddress columns[4]; /* for each plane: floats for the samples of lane 0, then of lane 1, ... */
    DeviceAddress rows;       /* a float for each row of pixels, and two more */
    int32_t lane_length;      /* a multiple of 4 */
    int32_t kind;
    float k[5];
    uint32_t threshold;
} MixParams;
KERNEL_SIZE(MixParams, 568)
KERNEL_OFFSET(MixParams, columns, 496)

/* ---- mix_moved: samples come from other places */

#define MOVED_THREADS_Y 4
#define MOVED_TILE_SAMPLES 128
#define MOVED_TILE_ROWS 32

typedef enum Movement {
    MOVE_NOT,
    MOVE_SQUEEZE, /* into `amount` of the size; the second picture shows round it */
    MOVE_ZOOM,    /* `amount` of the size fills the picture */
    MOVE_BLOCKS,  /* each block of `amount` pixels shows its middle, in both pictures */
} Movement;

typedef struct MixMovedParams {
    PicturePair pair;
    int32_t movements[2], sizes[2]; /* across and down */
    float amount, share;
} MixMovedParams;
KERNEL_SIZE(MixMovedParams, 328)

/* ---- mix_blurred: each sample is the mean of a stretch of the row, which starts at it. A warp does a row. */

#define BLURRED_WARPS 4

typedef struct MixBlurredParams {
    PicturePair pair;
    int32_t pixels;
    float share;
} MixBlurredParams;
KERNEL_SIZE(MixBlurredParams, 312)

/* ---- mix_pixels: each sample depends on the other components too. A block works on a tile in shared memory. */

#define PIXELS_TILE_WIDTH 256 /* and threads */
#define PIXELS_TILE_VECTORS 512

typedef struct TilePlane {
    int32_t first_vector; /* past the end for a plane that is absent */
    int32_t row_shift;    /* log2 of the vectors in a row */
} TilePlane;

typedef struct TileComponent {
    int32_t offset, step, pitch; /* in bytes; the step is 0 if it is absent */
    int32_t shift_x;
    float weight; /* in the distance */
    float gains[2], grey_gains[2];
} TileComponent;

typedef struct MixPixelsParams {
    PicturePair pair;
    TilePlane planes[4];
    TileComponent components[4]; /* in the order of the twin's planes */
    int32_t tile_rows, tile_vectors;
    /* If this is not negative, pixels whose squared distance is above it show the second picture. The rest are mixed by
     * the gains, and otherwise all are, together with their greys. */
    float furthest;
    float doubt;          /* within this of it, */
    float furthest_share; /* the distance in shares of the highest code is held against this */
    float highest, to_share;
    int32_t unused;
} MixPixelsParams;
KERNEL_SIZE(MixPixelsParams, 512)
