#include "convert.h"
#include "kernels/lib/samples.cuh"
#include "kernels/lib/unaligned.cuh"

/* Loads whole groups of `Spread` bytes, and keeps from each the sample that is placed as the one at `address` is. */
template <int Bytes, int Spread>
DEVICE Run<Bytes, CONVERT_SAMPLES> load_spread(DeviceAddress address)
{
    const uint32_t place = static_cast<uint32_t>(address) % Spread;
    const auto groups = load_run<1, CONVERT_SAMPLES * Spread>(address - place);
    const uint32_t selector = (Bytes == 2 ? 0x5410 : Spread == 2 ? 0x6420 : 0x4040) + 0x1111 * place;
    const auto from_two_words = [&](int pair) {
        return pick_bytes(groups.word[2 * pair], groups.word[2 * pair + 1], selector);
    };
    Run<Bytes, CONVERT_SAMPLES> run;
    UNROLL
    for (int i = 0; i < run.words; i++) {
        if constexpr (Spread == 2 * Bytes)
            run.word[i] = from_two_words(i);
        else
            run.word[i] = pick_bytes(from_two_words(2 * i), from_two_words(2 * i + 1), 0x5410);
    }
    return run;
}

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
    } else if (job.spread && first + CONVERT_SAMPLES <= source.count) {
        const auto load_rows = [&](auto load_row) {
            UNROLL
            for (int row = 0; row < CONVERT_ROWS; row++)
                runs[row] = load_row(row_address(source.lanes[0], smaller(top + row, last_row)) + first * job.spread);
        };
        if (job.spread == 2 * Bytes)
            load_rows([](DeviceAddress start) { return load_spread<Bytes, 2 * Bytes>(start); });
        else if constexpr (Bytes == 1)
            load_rows([](DeviceAddress start) { return load_spread<1, 4>(start); });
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
