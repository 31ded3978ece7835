/* Filling rectangles with one colour: the work of spare blocks in a kernel that has this many threads. */
#pragma once

#include "kernels/lib/samples.h"

#define FILL_MAX_JOBS 16
#define FILL_THREADS_X 32
#define FILL_THREADS_Y 4
#define FILL_ROWS 4            /* down, for each thread, which is one vector wide */
#define FILL_PATTERN_VECTORS 3 /* every pixel size divides this many */

/* One plane, and the bytes with which a row of the colour starts. */
typedef struct FillPlane {
    DeviceAddress address;
    int32_t pitch;
    int32_t aligned;
    uint32_t pattern[FILL_PATTERN_VECTORS][4];
} FillPlane;
KERNEL_SIZE(FillPlane, 64)
KERNEL_OFFSET(FillPlane, pattern, 16)

/* One rectangle of one plane, in bytes across and rows down. Jobs follow each other along the blocks. */
typedef struct FillJob {
    int32_t left, right, top, bottom;
    int32_t plane;
    int32_t first_block;
} FillJob;
KERNEL_SIZE(FillJob, 24)

typedef struct FillParams {
    FillPlane planes[4];
    FillJob jobs[FILL_MAX_JOBS];
    int32_t job_count;
    int32_t block_count;
} FillParams;
KERNEL_SIZE(FillParams, 648)
KERNEL_OFFSET(FillParams, job_count, 640)
