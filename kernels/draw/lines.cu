#include "kernels/lib/samples.cuh"
#include "lines.h"

DEVICE uint32_t bits_below(int end)
{
    return end >= 32 ? ~0U : (1U << larger(end, 0)) - 1;
}

DEVICE uint32_t bits_between(int start, int end)
{
    return bits_below(end) & ~bits_below(start);
}

/* A bit for each of the thread's pixels along one axis. */
struct Cover {
    uint32_t all, lines;
};

DEVICE Cover cover_of(const LinesAxis &axis, int first, int count, bool shares_samples)
{
    Cover cover;
    cover.lines = cover.all = bits_between(axis.start - first, smaller(axis.end - first, count));
    const int past = static_cast<int>(static_cast<uint32_t>(first + axis.phase) % axis.period);
    UNROLL_BY(1)
    for (int gap = -past; gap < count; gap += axis.period)
        cover.lines &= ~bits_between(gap, gap + axis.gap);
    const uint32_t doubled = shares_samples ? bits_between(axis.doubled - first, axis.doubled - first + 1) : 0;
    return {cover.all | (cover.all & doubled) << 1, cover.lines | (cover.lines & doubled) << 1};
}

DEVICE uint32_t painted_in_row(const Cover &across, const Cover &down, int row)
{
    return down.lines >> row & 1 ? across.all : down.all >> row & 1 ? across.lines : 0;
}

/* `upper` and `lower` are the painted pixels of the rows that share these samples. */
template <int Bytes, int Count>
DEVICE Run<Bytes, Count> painted(const LinesParams &params, const LinesJob &job, const Run<Bytes, Count> &run,
                                 uint32_t upper, uint32_t lower)
{
    float values[Count];
    float shares[Count];
    UNROLL
    for (int i = 0; i < Count; i++) {
        const uint32_t own = (job.shift_x ? 3U : 1U) << (i >> job.pixel_shift << job.shift_x);
        shares[i] = float_from(count_bits(upper & own) + count_bits(lower & own), 0) * job.pixel_share;
        values[i] = float_from(run_sample(run, i, params.mask) >> (Bytes == 1 ? 0 : params.shift), 0);
    }
    UNROLL_BY(1)
    for (int coat = 0; coat < job.coats; coat++) {
        UNROLL
        for (int i = 0; i < Count; i++) {
            const float change = values[i] * job.slopes[i % 4] + job.biases[i % 4];
            const float mixed = values[i] + (saturate(shares[i] - static_cast<float>(coat)) * change + params.rounding);
            values[i] = multiply_add_down(mixed, 1, whole_origin) - whole_origin;
        }
    }
    uint32_t samples[Count];
    UNROLL
    for (int i = 0; i < Count; i++)
        samples[i] = (as_bits(values[i] + whole_origin) & 0xFFFF) << (Bytes == 1 ? 0 : params.shift);
    return make_run<Bytes>(samples);
}

/* No thread uses what another writes, so load() is safe although the work is in place. */
template <int Bytes>
DEVICE void paint_vector(const LinesParams &params, const LinesJob &job, int vector, int top)
{
    constexpr int count = VECTOR_ALIGNMENT / Bytes;
    const int width = count >> job.pixel_shift << job.shift_x;
    const Cover across = cover_of(params.x, vector * width, width, job.shift_x);
    const Cover down = cover_of(params.y, top << job.shift_y, LINES_ROWS << job.shift_y, job.shift_y);
    const auto address = [&](int row) {
        return indexed(job.address, top + row, job.pitch) + vector * VECTOR_ALIGNMENT;
    };

    uint32_t upper[LINES_ROWS];
    uint32_t lower[LINES_ROWS];
    Run<Bytes, count> runs[LINES_ROWS] = {};
    UNROLL
    for (int row = 0; row < LINES_ROWS; row++) {
        upper[row] = painted_in_row(across, down, row << job.shift_y);
        lower[row] = job.shift_y ? painted_in_row(across, down, 2 * row + 1) : 0;
        if (upper[row] | lower[row])
            runs[row] = load_run<Bytes, count>(address(row));
    }
    UNROLL
    for (int row = 0; row < LINES_ROWS; row++) {
        if (upper[row] | lower[row])
            store_run(address(row), painted(params, job, runs[row], upper[row], lower[row]));
    }
}

KERNEL(KERNEL_NAME, LinesParams, LINES_THREADS_X *LINES_THREADS_Y, 6)
{
    const LinesJob &job = params.jobs[block_z()];
    const int vector = job.first_vector + block_x() * LINES_THREADS_X + thread_x();
    const int top = job.top + (block_y() * LINES_THREADS_Y + thread_y()) * LINES_ROWS;
    if (top << job.shift_y >= params.y.end)
        return;
    if (params.bytes == 1)
        paint_vector<1>(params, job, vector, top);
    else
        paint_vector<2>(params, job, vector, top);
}
