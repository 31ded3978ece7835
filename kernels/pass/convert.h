/* The convert kernel: moves samples one to one, changing their layout, depth and range. */
#pragma once

#include "kernels/lib/samples.h"

#define CONVERT_MAX_JOBS 4
#define CONVERT_THREADS_X 32
#define CONVERT_THREADS_Y 4
#define CONVERT_SAMPLES 16 /* across, for each thread */
#define CONVERT_ROWS 2     /* down, for each thread */

/* One output plane. Jobs follow each other down the grid. */
typedef struct ConvertJob {
    SampleSource source;
    SampleTarget target;
    float gain[4];
    int32_t first_block_row;
    int32_t spread; /* 2 or 4 if each sample is one of an aligned group of so many bytes, as in packed YUV; else 0 */
} ConvertJob;
KERNEL_SIZE(ConvertJob, 168)
KERNEL_OFFSET(ConvertJob, gain, 144)

typedef struct ConvertParams {
    ConvertJob jobs[CONVERT_MAX_JOBS];
    int32_t job_count;
    int32_t unused;
} ConvertParams;
KERNEL_SIZE(ConvertParams, 680)
KERNEL_OFFSET(ConvertParams, job_count, 672)
