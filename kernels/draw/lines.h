/* The lines kernel: paints a rectangle but for its gaps, in place. One gap leaves a box, and many leave a grid. */
#pragma once

#include "kernels/lib/samples.h"

#define LINES_THREADS_X 32
#define LINES_THREADS_Y 4
#define LINES_ROWS 2 /* down, for each thread, which is one aligned vector wide */
#define LINES_MAX_PERIOD (1 << 30)

/* In pixels. One is left out if it is in a gap along both axes. */
typedef struct LinesAxis {
    int32_t start, end;
    int32_t phase, period, gap; /* p is in a gap if (p + phase) % period < gap */
    int32_t doubled;            /* this one counts for the next too, which is past an odd edge; or -1 */
} LinesAxis;

/* One plane. Painting adds code * slope + bias, by the sample's place in a group of four. */
typedef struct LinesJob {
    DeviceAddress address;
    int32_t pitch;
    int32_t first_vector, top;
    int32_t pixel_shift;      /* log2 of the samples in a pixel */
    int32_t shift_x, shift_y; /* log2 of the pixels that share a sample */
    int32_t coats;            /* 1, or those pixels, if each paints the sample anew */
    float pixel_share;        /* of a coat */
    float slopes[4], biases[4];
} LinesJob;
KERNEL_SIZE(LinesJob, 72)

typedef struct LinesParams {
    LinesJob jobs[4]; /* by block_z() */
    LinesAxis x, y;
    int32_t bytes, shift;
    uint32_t mask;
    float rounding; /* is added to each coat, before its fraction is cut off */
} LinesParams;
KERNEL_SIZE(LinesParams, 352)
KERNEL_OFFSET(LinesParams, x, 288)
