/* Variants: SAMPLE_BYTES is 1 or 2, and TAPS is HALVE_FEW_TAPS or HALVE_MAX_TAPS. */
#include "halve.cuh"

using namespace halving;

KERNEL(KERNEL_NAME, HalveParams, HALVE_THREADS_X *HALVE_THREADS_Y, TAPS == HALVE_FEW_TAPS ? 8 : 6)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < RESAMPLE_MAX_JOBS; i++)
        index += i < params.job_count && block_y() >= params.jobs[i].first_block_row;
    const HalveJob &job = params.jobs[index];
    const bool pairs = job.target.pixel_shift;
    const int margin = pairs ? HALVE_MARGIN(TAPS, 2) : HALVE_MARGIN(TAPS, 1);
    const int count = 2 * job.target.count;
    const int left = block_x() * (HALVE_THREADS_X - 2 * margin) * run;
    const int first = left + (thread_x() - margin) * run;
    const int top = ((block_y() - job.first_block_row) * HALVE_THREADS_Y + thread_y()) * rows;
    if (left >= count || top >= job.target.rows)
        return;

    Sums sums;
    const auto masked = [&](const Run<SAMPLE_BYTES, run> &samples, int i) {
        return run_sample(samples, i, params.mask);
    };
    filter_runs_down(job, clamp(first, 0, count - run), top, masked, sums);

    float outputs[rows][run / 2];
    if (pairs)
        finish_rows<2>(job.x, count, first, sums, outputs);
    else
        finish_rows<1>(job.x, count, first, sums, outputs);
    if (thread_x() >= margin && thread_x() < HALVE_THREADS_X - margin && first < count)
        write_block<rows, run / 2>(job.target, first / 2, top, [&](int row, int i) { return outputs[row][i]; });
}
