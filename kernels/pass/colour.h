/* The colour kernel: everything that mixes a pixel's components, between pictures of one size and subsampling.
 *
 * Each output sample is worked out at its own site: luma with interpolated chroma, and chroma with the original
 * chroma and its block's mean luma. Chroma is therefore never blurred by a trip up and down.
 */
#pragma once

#include "fill.h"
#include "video/curve_table.h"

#define COLOUR_MAX_OPS 32
#define COLOUR_THREADS_X FILL_THREADS_X
#define COLOUR_THREADS_Y FILL_THREADS_Y
#define COLOUR_COLUMNS 4 /* across, for each thread */
#define COLOUR_ROWS 2    /* down, for each thread */

/* A cube's point is two words. Each is a float from 2 to 4, red and green, whose lowest byte is on loan: together those
 * are the top of blue's mantissa. Red runs fastest, and size * size + size + 1 points of padding follow. */
#define CUBE_STEP (1.0 / 16384)
#define CUBE_LOW (2 + CUBE_STEP)
#define CUBE_HIGH (4 - CUBE_STEP)

/* A piece of Dolby Vision's multivariate multiple regression. The terms are Y, U, V, YU, YV, UV and YUV. */
typedef struct MmrPiece {
    float from, to; /* it replaces the component where from <= its input < to */
    float low, high;
    float constant;
    int32_t component;
    int32_t unused[2];
    float weights[7][4]; /* by term and power - 1 */
} MmrPiece;
KERNEL_SIZE(MmrPiece, 144)

/* A reshaping table is its MMR pieces, and then an even curve for luma, and for chroma unless MMR does all that. */
#define RESHAPE_INTERVALS 1023

/* Those marked "unit" rely on an input from 0 to 1. Luma is weighed by values[0..2]. */
enum ColourOpKind {
    COLOUR_OP_AFFINE,     /* values[0..11], by rows */
    COLOUR_OP_CLIP,       /* the same, then clipped to 0..1 */
    COLOUR_OP_CURVE,      /* unit; even curves of values[0] intervals, `count` bytes apart */
    COLOUR_OP_LUMA_GAIN,  /* times luma ^ values[3] */
    COLOUR_OP_INTO_GAMUT, /* towards grey of the same luma until nothing is negative */
    COLOUR_OP_DESATURATE, /* towards grey as luma passes values[3] */
    COLOUR_OP_TONE,       /* times an octave curve of the largest component * values[3], then clipped */
    COLOUR_OP_POWER,      /* unit; x ^ values[0] */
    COLOUR_OP_POWER_TOE,  /* unit; x < values[3] ? x * values[4] : values[1] * x ^ values[0] + values[2] */

    /* Only the variants with COLOUR_EVERY_OP have the rest, so that plain tone mapping compiles quickly. */
    COLOUR_OP_GAMMA,          /* unit; for component i, values[3 + i] * x + values[6 + i] * x ^ values[i] */
    COLOUR_OP_OCTAVE_CURVE,   /* each component, clipped, through an octave curve */
    COLOUR_OP_TONE_EACH,      /* as TONE, for each component on its own */
    COLOUR_OP_TONE_LUMA,      /* as TONE, by luma, and not clipped */
    COLOUR_OP_TONE_INTENSITY, /* I of ICtCp times an octave curve of itself; Ct and Cp shrink with any change */
    COLOUR_OP_BELOW_WHITE,    /* darker and greyer until nothing is above 1 */
    COLOUR_OP_NEAREST,        /* unit; these three look up a cube of `count` = values[0] + 1 points a side */
    COLOUR_OP_TRILINEAR,
    COLOUR_OP_TETRAHEDRAL,
    COLOUR_OP_RESHAPE, /* unit; with `count` MMR pieces and values[0] curves */
    COLOUR_OP_MEASURE, /* see colour_peak.h; no kernel runs it */
};
#define FIRST_RARE_COLOUR_OP COLOUR_OP_GAMMA

typedef struct ColourOp {
    DeviceAddress table;
    int32_t kind;
    int32_t count;
    float values[12];
} ColourOp;
KERNEL_SIZE(ColourOp, 64)
KERNEL_OFFSET(ColourOp, values, 16)

/* The aligned layouts that have a faster route than one sample at a time. */
enum Packing { PACKING_ANY, PACKING_PLANAR, PACKING_SEMI_PLANAR, PACKING_3_BYTES, PACKING_4_BYTES };

typedef struct ColourParams {
    SampleGrid in[4], out[4]; /* a component that is absent has address 0 */
    int32_t in_packing, out_packing;
    int32_t in_bytes;
    uint32_t in_mask;
    uint32_t out_order; /* for packed bytes: pick_bytes() selector from component order to memory order */
    int32_t width, height, chroma_height;
    Quantiser quantiser;
    float site_x, site_y; /* where chroma sits between the two pixels that share it, from 0 to 1 */
    float alpha_gain, alpha_bias;
    float zero[3];   /* the stored values of black */
    float enter[12]; /* by rows; then clipped */
    float leave[12];
    int32_t op_count; /* -1 skips `enter` too */
    ColourOp ops[COLOUR_MAX_OPS];
    int32_t picture_block_rows; /* those below paint the border */
    int32_t unused;
    FillParams border;
} ColourParams;
KERNEL_SIZE(ColourParams, 3008)
KERNEL_OFFSET(ColourParams, quantiser, 160)
KERNEL_OFFSET(ColourParams, zero, 192)
KERNEL_OFFSET(ColourParams, ops, 304)
