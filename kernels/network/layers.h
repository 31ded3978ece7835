/* The parameters of a network's kernels. Each works out the `area` of its output, and reads zeros outside its input's.
 */
#pragma once

#include "maps.h"

/* Where an operand's channels repeat: the bytes for each word of a cell, and from which half of the operand's cell. */
typedef struct Spread {
    uint32_t selectors[4], masks[2][4];
} Spread;
KERNEL_SIZE(Spread, 48)

#define PACK_STEP(index, action, operand) ((uint64_t)((action) | (operand) << 4) << 8 * (index))

/* What becomes of a layer's results. */
typedef struct Ending {
    MapView out, operand;
    DeviceAddress constants; /* floats: [group][step][8] */
    DeviceAddress spreads;   /* one for each group */
    uint64_t steps;          /* from PACK_STEP() */
    int32_t step_count;
    int32_t operand_repeat; /* 0 with no operand */
} Ending;
KERNEL_SIZE(Ending, 112)

/* Copying, sampling and rearranging give a cell to each thread, and a group to each layer of the grid. */
#define CELL_THREADS_X 32
#define CELL_THREADS_Y 4

typedef struct CopyParams {
    Ending ending;
    MapView in;
} CopyParams;
KERNEL_SIZE(CopyParams, 152)

typedef struct SampleParams {
    Ending ending;
    MapView in;
    DeviceAddress taps_x, taps_y; /* [position][tap]: a place and a float weight */
    int32_t count_x, count_y;
    int32_t maximum;
    float fill;
} SampleParams;
KERNEL_SIZE(SampleParams, 184)

#define PICK_NOTHING 15
#define PICK_WHOLE_CELL 0x80000000U /* on a cell's first pick: the other seven follow it in one cell */
#define PACK_PICK(input, channel, x, y) ((channel) | (input) << 16 | (x) << 20 | (y) << 24)

typedef struct RearrangeParams {
    Ending ending;
    MapView in[LAYER_MAX_INPUTS];
    DeviceAddress picks; /* [place in the up x up square][group][8] */
    int32_t up, down;
} RearrangeParams;
KERNEL_SIZE(RearrangeParams, 448)

/* Output i reads the inputs i * stride - before + k * dilation, for k below `size`. Those outside the map are zero. */
typedef struct Window {
    int32_t size, stride, dilation;
    int32_t before; /* may be negative */
} Window;

/* Weights lie in blocks of 8 outputs by 8 inputs: [output group][tap][input group][output][input]. They are halves for
 * tensor cores, and floats otherwise. A warp works out a chunk of output groups, from the `reach` input groups that
 * these depend on. */
#define WEIGHT_BLOCK (CELL_CHANNELS * CELL_CHANNELS)
#define CONVOLVE_ROWS 4 /* warps in a block */
#define PLAIN_COLUMNS 128
#define PLAIN_CHUNK 1
#define MATRIX_COLUMNS 64
#define MATRIX_CHUNK 4

typedef struct ConvolveParams {
    Ending ending;
    MapView in;
    DeviceAddress weights, biases;
    DeviceAddress firsts; /* the first input group of each chunk */
    Window x, y;
    int32_t reach, chunks;
} ConvolveParams;
KERNEL_SIZE(ConvolveParams, 216)
