/* Variants: SAMPLE_BYTES is 1 or 2. */
#include "kernels/pass/resample.cuh"
#include "resample_batch.h"

KERNEL(KERNEL_NAME, ResampleBatch, RESAMPLE_THREADS, resident_blocks)
{
    resample_block(params.jobs[block_y()], block_x());
}
