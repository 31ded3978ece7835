/* The halve kernel: resampling to exactly half the width and height, as from 4K to 1080p. Every output then has the
 * same weights, so a thread filters down in registers and takes its neighbours' columns from its warp. */
#pragma once

#include "resample.h"

#define HALVE_RUN 8 /* source samples across a thread; a row is a whole number of them */
#define HALVE_THREADS_X 32
#define HALVE_THREADS_Y 4

/* Output rows down a thread. More share more arithmetic; fewer wait less for memory. */
#define HALVE_ROWS(taps, bytes) ((taps) == HALVE_FEW_TAPS && (bytes) == 2 ? 2 : 4)

/* Pixels before an output's first, and after its second. */
#define HALVE_REACH(taps) ((taps) / 2 - 1)

/* The threads at each end of a warp that only supply their neighbours. A pixel has `period` samples. */
#define HALVE_MARGIN(taps, period) ((HALVE_REACH(taps) * (period) + HALVE_RUN - 1) / HALVE_RUN)

/* One output plane, with one or two samples in a pixel. Jobs follow each other down the grid. */
typedef struct HalveJob {
    SampleGrid source; /* aligned to a run */
    SampleTarget target;
    HalveWeights x, y;
    int32_t first_block_row;
    int32_t unused[3];
} HalveJob;
KERNEL_SIZE(HalveJob, 192)
KERNEL_OFFSET(HalveJob, x, 80)

typedef struct HalveParams {
    HalveJob jobs[RESAMPLE_MAX_JOBS];
    int32_t job_count;
    uint32_t mask;
} HalveParams;
KERNEL_SIZE(HalveParams, 776)
