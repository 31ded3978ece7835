/* The colour kernel: everything that mixes a pixel's components, between pictures of one size and subsampling.
 *
 * Each output sample is worked out at its own site: luma with interpolated chroma, and chroma with the original
 * chroma and its block's mean luma. Chroma is therefore never blurred by a trip up and down.
 */
#pragma once

#include "samples.h"

#define COLOUR_MAX_OPS 12
#define COLOUR_THREADS_X 32
#define COLOUR_THREADS_Y 4
#define COLOUR_COLUMNS 4 /* across, for each thread */
#define COLOUR_ROWS 2    /* down, for each thread */

/* Curves are tables of straight pieces, each a float[2] of offset and slope. */
#define EVEN_CURVE_INTERVALS 1024 /* piece i is centred on i / 1024 */
#define EVEN_CURVE_PIECES (EVEN_CURVE_INTERVALS + 1)
#define OCTAVE_CURVE_OCTAVES 24 /* below 1 */
#define OCTAVE_CURVE_BITS 6     /* log2 of the pieces in an octave */
#define OCTAVE_CURVE_PIECES ((OCTAVE_CURVE_OCTAVES << OCTAVE_CURVE_BITS) + 1)

/* Signals are from 0 to 1 when they enter, and CURVE and POWER rely on their input being so. */
enum ColourOpKind {
    COLOUR_OP_CURVE,      /* each component through an even curve */
    COLOUR_OP_LUMA_GAIN,  /* times luma ^ values[3]; values[0..2] weigh luma */
    COLOUR_OP_MATRIX,     /* values[0..8], by rows */
    COLOUR_OP_INTO_GAMUT, /* towards grey of the same luma until nothing is negative; values[0..2] weigh luma */
    COLOUR_OP_DESATURATE, /* towards grey as luma passes values[3]; values[0..2] weigh luma */
    COLOUR_OP_TONE,       /* times an octave curve of the largest component * values[0], then clipped to 0..1 */
    COLOUR_OP_POWER,      /* x ^ values[0] */
    COLOUR_OP_POWER_TOE,  /* x < values[3] ? x * values[4] : values[1] * x ^ values[0] + values[2] */
};

typedef struct ColourOp {
    DeviceAddress table;
    int32_t kind;
    float values[9];
} ColourOp;
KERNEL_SIZE(ColourOp, 48)
KERNEL_OFFSET(ColourOp, values, 12)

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
    float zero[3];     /* the stored values of black */
    float enter[3][3]; /* used only if there are operations */
    float leave[3][4];
    int32_t op_count;
    int32_t unused;
    ColourOp ops[COLOUR_MAX_OPS];
} ColourParams;
KERNEL_SIZE(ColourParams, 872)
KERNEL_OFFSET(ColourParams, quantiser, 160)
KERNEL_OFFSET(ColourParams, zero, 192)
KERNEL_OFFSET(ColourParams, ops, 296)
