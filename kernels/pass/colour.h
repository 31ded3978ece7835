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

/* A cube of up to this size goes on with a float for each point and its padding: its luma, by the weights in the
 * operation's values from CUBE_LUMA_WEIGHTS on. Without that table they are 0. */
#define CUBE_MOST_WITH_LUMA 65
#define CUBE_LUMA_WEIGHTS 1
#define CUBE_POINTS(size) ((size) * ((size) * ((size) + 1) + 1) + 1)

/* The intervals of the curves from a signal to light. Nearby signals share a coarse table's cache lines, which is
 * faster. Where a change of primaries cancels a component, the next curve's steep start shows an error of 1e-6. */
#define COARSE_INTERVALS 1024
#define FINE_SDR_INTERVALS 2048
#define FINE_HDR_INTERVALS 16384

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

/* Grain is a ring of bytes for each of the four components. Each row starts at a random multiple of GRAIN_ALIGNMENT.
 * Averaged grain is the sum of three such rows, which still fits a byte. */
#define GRAIN_BITS 14
#define GRAIN_LENGTH (1 << GRAIN_BITS)
#define GRAIN_ALIGNMENT 16
#define GRAIN_ZERO 128
#define GRAIN_TERMS 3
#define GRAIN_TERM_ZERO 42
#define HAS_GRAIN(component) (1 << (component))
#define GRAIN_IS_AVERAGED(component) (16 << (component))

/* The values of COLOUR_OP_GRAIN. Alpha has an operation of its own, and the first component's seeds. */
enum { GRAIN_SEEDS = 0, GRAIN_UNIT = 3 * GRAIN_TERMS, GRAIN_AVERAGED_BIAS };

/* Those of COLOUR_OP_VIGNETTE. Lengths are in pixels, and pairs are across and down. */
enum {
    VIGNETTE_CENTRE = 0,
    VIGNETTE_STRETCH = 2,
    VIGNETTE_CHROMA_SITE = 4,
    VIGNETTE_PIVOTS = 6,  /* what the first component, and the other two, fade to */
    VIGNETTE_RADIANS = 8, /* for each pixel of distance */
    VIGNETTE_REACH,       /* squared; no light gets further */
    VIGNETTE_ORIGIN,      /* 2^23 cuts distances along each axis to whole pixels, and 0 leaves them */
    VIGNETTE_BIAS,
};
#define VIGNETTE_MOST_GAIN 256

/* The measure of a colour that COLOUR_OP_MIX restores. */
enum MixMeasure { MIX_KEEPS_NOTHING, MIX_KEEPS_EXTREMES, MIX_KEEPS_SUM, MIX_KEEPS_SQUARES, MIX_KEEPS_CUBES };

/* Its further values. Their `count` says whether the first two are in use. */
enum {
    MIX_FROM_ALPHA = 0, /* its share of each colour */
    MIX_TO_ALPHA = 3,   /* the share of each colour, and its own */
    MIX_AMOUNT = 7,     /* of the restoring */
    MIX_CEILING,        /* of the components that are scaled to restore it */
    MIX_DARK_RATIO,     /* the scale where the new measure is not positive */
    MIX_TERM,           /* the lowest component's weight among the extremes, or what is added to the sum */
    MIX_BIAS,
};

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
    COLOUR_OP_OCTAVE_CURVE,   /* each component, which is not negative, through an octave curve */
    COLOUR_OP_TONE_EACH,      /* as TONE, for each component on its own */
    COLOUR_OP_TONE_LUMA,      /* as TONE, by luma, and not clipped */
    COLOUR_OP_TONE_INTENSITY, /* unit; on L'M'S': I of ICtCp times an octave curve of itself; chroma shrinks with any
                                 change */
    COLOUR_OP_BELOW_WHITE,    /* darker and greyer until nothing is above 1 */
    COLOUR_OP_NEAREST,        /* unit; these three look up a cube of `count` = values[0] + 1 points a side */
    COLOUR_OP_TRILINEAR,
    COLOUR_OP_TETRAHEDRAL,
    COLOUR_OP_RESHAPE, /* unit; with `count` MMR pieces and values[0] curves; values[1] says that chroma may span 0..1
                        */
    COLOUR_OP_MEASURE, /* see colour_peak.h; no kernel runs it */

    /* Only the variants with COLOUR_GRADES have the rest, and they lack reshaping. All of these are "unit". */
    COLOUR_OP_BALANCE,  /* adds values[i], and values[3 + i] in shadows and [6 + i] in highlights; see colour_grade.cuh
                         */
    COLOUR_OP_VIBRANCE, /* distance from luma times values[3 + i] + values[6 + i] * saturation, plus values[9] */
    COLOUR_OP_MIX,      /* as CLIP, with alpha, and then restores the MixMeasure `count` */
    COLOUR_OP_MORE_VALUES,  /* of the operation before */
    COLOUR_OP_TABLE,        /* the float for the nearest of the codes 0 to `count`; each component has its own */
    COLOUR_OP_VIGNETTE,     /* undoes one if `count` is set */
    COLOUR_OP_GRAIN,        /* `count` has HAS_GRAIN() and GRAIN_IS_AVERAGED() */
    COLOUR_OP_ALPHA_LEVELS, /* alpha * values[0] + values[1], clipped */
    COLOUR_OP_ALPHA_TABLE,  /* these two are as above, for the fourth component */
    COLOUR_OP_ALPHA_GRAIN,
};
#define FIRST_GRADING_OP COLOUR_OP_BALANCE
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

/* Row y of a launch is row first + y * step of the picture, which differs where it works on one field. */
typedef struct PictureRows {
    int32_t first, step;
} PictureRows;

typedef struct ColourParams {
    SampleGrid in[4], out[4]; /* a component that is absent has address 0 */
    int32_t in_packing, out_packing;
    int32_t in_bytes;
    uint32_t in_mask;
    uint32_t out_order; /* for packed bytes: pick_bytes() selector from component order to memory order */
    int32_t width, height, chroma_height;
    Quantiser quantiser;
    float neighbour_x[2], neighbour_y[2]; /* the next chroma sample's weight at each of the two pixels that share one */
    float alpha_gain, alpha_bias;         /* from the stored sample; then clipped */
    float zero[3];                        /* the stored values of black */
    float enter[12];                      /* by rows; then clipped */
    float leave[12];
    int32_t op_count; /* -1 skips `enter` too */
    ColourOp ops[COLOUR_MAX_OPS];
    int32_t picture_block_rows; /* those below paint the border */
    int32_t mixing_op_count;    /* after these, a subsampled site needs only the components that are stored there */
    PictureRows rows;
    FillParams border;
} ColourParams;
KERNEL_SIZE(ColourParams, 3024)
KERNEL_OFFSET(ColourParams, quantiser, 160)
KERNEL_OFFSET(ColourParams, zero, 200)
KERNEL_OFFSET(ColourParams, ops, 312)
