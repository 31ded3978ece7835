/* The infill kernel: replaces a rectangle, in place, by a mean of the samples just outside it. Each sample takes the
 * three that are nearest on each side, weighed by the inverse of that side's distance. */
#pragma once

#include "kernels/lib/samples.h"

#define INFILL_THREADS_X 32
#define INFILL_THREADS_Y 4
#define INFILL_ROWS 4 /* down, for each thread, which is one sample wide */

/* One component. */
typedef struct InfillJob {
    SampleGrid grid;
    int32_t left, right, top, bottom; /* the columns and rows just outside */
    int32_t width, height;
    float weights[4]; /* of the sides, in that order; 0 for one that is outside the picture */
} InfillJob;
KERNEL_SIZE(InfillJob, 56)

typedef struct InfillParams {
    InfillJob jobs[4]; /* by block_z() */
    Quantiser quantiser;
    uint32_t mask;
    float gain;       /* from a sum of three stored samples to what the quantiser takes */
    int32_t outlines; /* the outermost samples become 0 */
    int32_t unused;
} InfillParams;
KERNEL_SIZE(InfillParams, 256)
KERNEL_OFFSET(InfillParams, quantiser, 224)
