#include "convert.h"
#include "kernels/lib/samples.cuh"
#include "kernels/lib/unaligned.cuh"

template <int Bytes>
DEVICE void convert_rows(const ConvertJob &job, int first, int top)
{
    const SampleSource &source = job.source;
    const int last_row = job.target.rows - 1;

    Run<Bytes, CONVERT_SAMPLES> runs[CONVERT_ROWS];
    const bool whole = source.contiguous && first + CONVERT_SAMPLES <= source.count;
    if (whole && !misalignment(source.lanes[0].address)) {
        UNROLL
        for (int row = 0; row < CONVERT_ROWS; row++) {
            const DeviceAddress start = row_address(source.lanes[0], smaller(top + row, last_row));
            runs[row] = load_run<Bytes, CONVERT_SAMPLES>(start + first * Bytes);
        }
    } else if (whole) {
        UNROLL
        for (int row = 0; row < CONVERT_ROWS; row++) {
            const DeviceAddress start = row_address(source.lanes[0], smaller(top + row, last_row)) + first * Bytes;
            UNROLL
            for (int part = 0; part < Bytes; part++) {
                const Words4 vector = joined(load_straddle(start + part * sizeof(Words4), 0, sizeof(Words4)));
                UNROLL
                for (int i = 0; i < 4; i++)
                    runs[row].word[4 * part + i] = vector.word[i];
            }
        }
    } else {
        UNROLL
        for (int row = 0; row < CONVERT_ROWS; row++)
            runs[row] = gather_run<Bytes, CONVERT_SAMPLES>(source, first, smaller(top + row, last_row));
    }

    write_block<CONVERT_ROWS, CONVERT_SAMPLES>(job.target, first, top, [&](int row, int i) {
        return float_from(run_sample(runs[row], i, source.mask), 0) * job.gain[i % 4];
    });
}

KERNEL(KERNEL_NAME, ConvertParams, CONVERT_THREADS_X *CONVERT_THREADS_Y, 8)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < CONVERT_MAX_JOBS; i++)
        index += i < params.job_count && block_y() >= params.jobs[i].first_block_row;
    const ConvertJob &job = params.jobs[index];

    const int first = (block_x() * CONVERT_THREADS_X + thread_x()) * CONVERT_SAMPLES;
    const int top = ((block_y() - job.first_block_row) * CONVERT_THREADS_Y + thread_y()) * CONVERT_ROWS;
    if (first >= job.target.count || top >= job.target.rows)
        return;
    if (job.source.bytes == 1)
        convert_rows<1>(job, first, top);
    else
        convert_rows<2>(job, first, top);
}
