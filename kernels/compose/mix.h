/* The mix kernel: a weighted sum of two pictures of one format and a colour, or a dissolve between the two. */
#pragma once

#include "kernels/lib/samples.h"

#define MIX_THREADS_X 32
#define MIX_THREADS_Y 4
#define MIX_ROWS 2 /* down, for each thread, which is one vector wide */

/* One plane. Its target's bias is the colour's share. */
typedef struct MixJob {
    SampleGrid sources[2];
    SampleTarget target;
    int32_t shift_x, shift_y; /* log2 of the pixels that share a sample */
} MixJob;
KERNEL_SIZE(MixJob, 104)

typedef struct MixParams {
    MixJob jobs[4]; /* by block_z() */
    float gains[2]; /* from stored samples to what the quantiser takes */
    uint32_t mask;
    uint32_t
        threshold; /* if not 0, pixels whose random number is below it show the first picture, the rest the second */
} MixParams;
KERNEL_SIZE(MixParams, 432)
KERNEL_OFFSET(MixParams, gains, 416)
