#include "halving.h"

#include <libavutil/macros.h>

DECLARE_GPU_KERNEL(halve_8);
DECLARE_GPU_KERNEL(halve_16);
DECLARE_GPU_KERNEL(halve_8_long);
DECLARE_GPU_KERNEL(halve_16_long);

static bool is_whole_runs(const ResampleJob *job)
{
    return job->source.contiguous && job->skipped % HALVE_RUN == 0 && job->source.count % HALVE_RUN == 0;
}

int halving_plan(LaunchPlan *plan, const ResampleParams *resample, const WeightsTable *const *tables)
{
    int taps = 0;
    for (int i = 0; i < resample->job_count; i++) {
        if (!tables[i][0].halving_taps || !tables[i][1].halving_taps || !is_whole_runs(&resample->jobs[i]))
            return 0;
        taps = FFMAX3(taps, tables[i][0].halving_taps, tables[i][1].halving_taps);
    }

    const int bytes = resample->jobs[0].source.bytes;
    HalveParams params = {.job_count = resample->job_count, .mask = resample->jobs[0].source.mask};
    GpuGrid grid = {0, 0, HALVE_THREADS_X, HALVE_THREADS_Y};
    for (int i = 0; i < params.job_count; i++) {
        const ResampleJob *given = &resample->jobs[i];
        HalveJob *job = &params.jobs[i];
        *job = (HalveJob){given->source.lanes[0], given->target, tables[i][0].halving, tables[i][1].halving,
                          .first_block_row = grid.blocks_y};
        job->source.address += (DeviceAddress)given->skipped * bytes;
        const int writers = HALVE_THREADS_X - 2 * HALVE_MARGIN(taps, 1 << job->target.pixel_shift);
        grid.blocks_x = FFMAX(grid.blocks_x, blocks_for(job->target.count, writers * HALVE_RUN / 2));
        grid.blocks_y += blocks_for(job->target.rows, HALVE_THREADS_Y * HALVE_ROWS(taps, bytes));
    }
    static const GpuKernel *const kernels[][2] = {{&GPU_KERNEL(halve_8), &GPU_KERNEL(halve_8_long)},
                                                  {&GPU_KERNEL(halve_16), &GPU_KERNEL(halve_16_long)}};
    const int status = PLAN_LAUNCH(plan, kernels[bytes - 1][taps > HALVE_FEW_TAPS], grid, &params);
    return status < 0 ? status : 1;
}
