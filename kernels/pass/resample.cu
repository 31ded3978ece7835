/* Variants: SAMPLE_BYTES, as resample.cuh describes it. */
#include "resample.cuh"

KERNEL(KERNEL_NAME, ResampleParams, RESAMPLE_THREADS, resident_blocks)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < RESAMPLE_MAX_JOBS; i++)
        index += i < params.job_count && block_x() >= params.jobs[i].first_block;
    const ResampleJob &job = params.jobs[index];
    resample_block(job, block_x() - job.first_block);
}
