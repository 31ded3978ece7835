#include "kernels/lib/samples.cuh"
#include "kernels/lib/unaligned.cuh"
#include "mix.h"

/* The same in every frame, so that a pixel that has changed over stays so. */
DEVICE uint32_t random_at(uint32_t x, uint32_t y)
{
    uint32_t bits = (x | y << 16) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
    return (bits ^ bits >> 13) * 0xC2B2AE35U;
}

/* Of the pixels that a sample belongs to, those that show the first picture. */
DEVICE float dissolve_share(const MixJob &job, uint32_t threshold, int sample, int row)
{
    const int x = sample >> job.target.pixel_shift << job.shift_x;
    const int y = row << job.shift_y;
    const auto shows = [&](int across, int down) { return random_at(x + across, y + down) < threshold ? 1.0F : 0.0F; };
    if (!job.shift_x)
        return shows(0, 0);
    return 0.25F * (shows(0, 0) + shows(1, 0) + shows(0, job.shift_y) + shows(1, job.shift_y));
}

template <int Bytes>
DEVICE void mix_rows(const MixParams &params, const MixJob &job, int column, int top)
{
    constexpr int count = VECTOR_ALIGNMENT / Bytes;
    const int first = column * count;
    if (first >= job.target.count || top >= job.target.rows)
        return;
    Straddle loaded[2][MIX_ROWS];
    UNROLL
    for (int i = 0; i < 2 * MIX_ROWS; i++) {
        const DeviceAddress row = row_address(job.sources[i % 2], smaller(top + i / 2, job.target.rows - 1));
        loaded[i % 2][i / 2] = load_straddle(row + first * Bytes, 0, smaller(job.target.count - first, count) * Bytes);
    }
    Run<Bytes, count> runs[2][MIX_ROWS];
    UNROLL
    for (int i = 0; i < 2 * MIX_ROWS; i++) {
        const Words4 vector = joined(loaded[i % 2][i / 2]);
        runs[i % 2][i / 2] = {{vector.word[0], vector.word[1], vector.word[2], vector.word[3]}};
    }
    const auto value = [&](int source, int row, int i) {
        return float_from(run_sample(runs[source][row], i, params.mask), 0) * params.gains[source];
    };
    SampleTarget target = job.target;
    target.quantiser.dither = false;
    if (params.threshold) {
        write_block_of<Bytes, MIX_ROWS, count>(target, first, top, [&](int row, int i) {
            const float share = dissolve_share(job, params.threshold, first + i, top + row);
            return share * value(0, row, i) + (1 - share) * value(1, row, i);
        });
    } else {
        write_block_of<Bytes, MIX_ROWS, count>(target, first, top,
                                               [&](int row, int i) { return value(0, row, i) + value(1, row, i); });
    }
}

KERNEL(KERNEL_NAME, MixParams, MIX_THREADS_X *MIX_THREADS_Y, 8)
{
    const MixJob &job = params.jobs[block_z()];
    const int column = block_x() * MIX_THREADS_X + thread_x();
    const int top = (block_y() * MIX_THREADS_Y + thread_y()) * MIX_ROWS;
    if (job.target.quantiser.bytes == 1)
        mix_rows<1>(params, job, column, top);
    else
        mix_rows<2>(params, job, column, top);
}
