/* The colour kernel for the usual video: aligned 4:2:0 without alpha, whose chroma lies on the even columns. A thread
 * walks down a strip, so that it reads and converts each row of chroma once. */
#pragma once

#include "colour.h"
#include "halve.h"

/* Each variant runs one list of operations, so it spends nothing on finding out what to do. Those of a kind that
 * STRIP_MAY_LACK() can have STRIP_NO_OP in their place. An AFFINE has no offsets, and all CURVEs have one table.
 * The CLIP before an OCTAVE_CURVE has no negative values, and adds OCTAVE_CURVE_START.
 *
 * `enter` is the matrix of Y'CbCr with its zeros, or before a RESHAPE only scales and offsets. A RESHAPE has the usual
 * table. After a cube, `leave` takes luma from its table of that, times its first weight. */
#define STRIP_OPS_CONVERT COLOUR_OP_CURVE, COLOUR_OP_CLIP, COLOUR_OP_POWER
#define STRIP_OPS_CUBE COLOUR_OP_TETRAHEDRAL
#define STRIP_OPS_TONE \
    COLOUR_OP_CURVE, COLOUR_OP_LUMA_GAIN, COLOUR_OP_AFFINE, COLOUR_OP_INTO_GAMUT, COLOUR_OP_TONE, COLOUR_OP_POWER
#define STRIP_OPS_DOLBY COLOUR_OP_RESHAPE, COLOUR_OP_CLIP, STRIP_OPS_TONE
#define STRIP_OPS_INTENSITY                                                                             \
    COLOUR_OP_CURVE, COLOUR_OP_CLIP, COLOUR_OP_OCTAVE_CURVE, COLOUR_OP_TONE_INTENSITY, COLOUR_OP_CURVE, \
        COLOUR_OP_AFFINE, COLOUR_OP_INTO_GAMUT, COLOUR_OP_BELOW_WHITE, COLOUR_OP_POWER
#define STRIP_MAY_LACK(kind) ((kind) == COLOUR_OP_LUMA_GAIN || (kind) == COLOUR_OP_INTO_GAMUT)
#define STRIP_NO_OP (-1)

/* In rows of chroma. Tall strips spend less on starting, and short ones at the bottom let all warps end together. */
#define SHORT_STRIP_ROWS 2
#define USUAL_STRIP_ROWS 4
#define TALL_STRIP_ROWS 8

typedef struct StripParams {
    ColourParams colour; /* its width is a multiple of COLOUR_COLUMNS, and its height is even */
    float next_share;    /* an odd column's chroma is its own sample plus this much of the next, */
    float odd_enter[12]; /* and this is `enter` for that sum */
    int32_t rows;        /* of each strip down to the short ones */
    int32_t first_short_block_row;
    int32_t unused;
} StripParams;
KERNEL_SIZE(StripParams, 3088)

/* Blocks that a multiprocessor has registers for. Reshaping needs more. */
#define STRIP_BLOCKS(first_kind) ((first_kind) == COLOUR_OP_RESHAPE ? 4 : 5)

/* The same kernel can halve semi-planar 16-bit video as it reads, with HALVE_FEW_TAPS. A warp then needs one thread
 * before its writers and two after, since the last of them takes its next chroma sample from there. */
#define HALVED_STRIP_ROWS 2
#define HALVED_STRIP_WRITERS (COLOUR_THREADS_X - 3)

typedef struct HalvedStripParams {
    StripParams strips; /* as if it read what the jobs would write */
    HalveJob luma;      /* the weights of its odd columns are shifted left by `shift` */
    HalveJob chroma;
    int32_t shift; /* unused low bits; there are no unused high ones */
    int32_t unused;
} HalvedStripParams;
KERNEL_SIZE(HalvedStripParams, 3480)
