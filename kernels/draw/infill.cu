#include "infill.h"
#include "kernels/lib/samples.cuh"

static constexpr int rows = INFILL_ROWS;

/* Only the inside is written, so load() is safe although the work is in place. */
template <int Bytes>
DEVICE void fill_column(const InfillParams &params, const InfillJob &job, int x, int top)
{
    const auto at = [&](int column, int row) {
        return indexed(row_address(job.grid, clamp(row, 0, job.height - 1)), clamp(column, 0, job.width - 1),
                       job.grid.step);
    };
    const auto read = [&](int side, int column, int row) {
        return job.weights[side] > 0 ? load_unsigned<Bytes>(at(column, row)) & params.mask : 0;
    };
    uint32_t left[rows + 2];
    uint32_t right[rows + 2];
    UNROLL
    for (int i = 0; i < rows + 2; i++) {
        left[i] = read(0, job.left, top + i - 1);
        right[i] = read(1, job.right, top + i - 1);
    }
    const uint32_t above = read(2, x - 1, job.top) + read(2, x, job.top) + read(2, x + 1, job.top);
    const uint32_t below = read(3, x - 1, job.bottom) + read(3, x, job.bottom) + read(3, x + 1, job.bottom);

    UNROLL
    for (int i = 0; i < rows; i++) {
        const int y = top + i;
        if (y >= job.bottom)
            return;
        const uint32_t sums[] = {left[i] + left[i + 1] + left[i + 2], right[i] + right[i + 1] + right[i + 2], above,
                                 below};
        const int distances[] = {x - job.left, job.right - x, y - job.top, job.bottom - y};
        float total = 0;
        float weights = 0;
        bool is_outline = false;
        UNROLL
        for (int side = 0; side < 4; side++) {
            const float weight = job.weights[side] * fast_reciprocal(float_from(distances[side], 0));
            total += weight * float_from(sums[side], 0);
            weights += weight;
            is_outline |= params.outlines && distances[side] == 1;
        }
        const float mean = is_outline ? 0 : total * fast_reciprocal(weights) * params.gain;
        const Rounded code = quantise(params.quantiser, mean, 0, row_term<Bytes>(Quantiser{}, 0));
        store_unsigned<Bytes>(at(x, y), run_sample(pack_codes<Bytes, 1>({code}, params.quantiser.shift), 0, ~0U));
    }
}

KERNEL(KERNEL_NAME, InfillParams, INFILL_THREADS_X *INFILL_THREADS_Y, 8)
{
    const InfillJob &job = params.jobs[block_z()];
    const int x = job.left + 1 + block_x() * INFILL_THREADS_X + thread_x();
    const int top = job.top + 1 + (block_y() * INFILL_THREADS_Y + thread_y()) * rows;
    if (x >= job.right || top >= job.bottom)
        return;
    if (params.quantiser.bytes == 1)
        fill_column<1>(params, job, x, top);
    else
        fill_column<2>(params, job, x, top);
}
