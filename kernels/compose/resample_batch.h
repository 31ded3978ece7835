/* The narrow resample kernels, with as many jobs as a launch has room for. Small pictures fill a GPU only together. */
#pragma once

#include "kernels/pass/resample.h"

#define RESAMPLE_BATCH_JOBS 16

/* Each row of the grid does one job. Blocks past its end find nothing to do. */
typedef struct ResampleBatch {
    ResampleJob jobs[RESAMPLE_BATCH_JOBS];
    int32_t job_count;
    int32_t block_count; /* of the largest job */
} ResampleBatch;
KERNEL_SIZE(ResampleBatch, 8 + RESAMPLE_BATCH_JOBS * sizeof(ResampleJob))
KERNEL_ASSERT(sizeof(ResampleBatch) <= 4096, "older GPUs take no larger parameters");
