/* Makes alpha, from a plane or from four bytes of RGB, the luma of a grey picture. */
#include "kernels/lib/samples.cuh"
#include "kernels/pass/fill.cuh"
#include "keys.h"

/* `Step` is the count of samples from one alpha to the next. */
template <int Bytes, int Step>
DEVICE void extract(const ExtractParams &params, int x, int y)
{
    const uint32_t place = static_cast<uint32_t>(params.alpha.address) % Step;
    Run<Bytes, Step * EXTRACT_COLUMNS> runs[EXTRACT_ROWS] = {};
    UNROLL
    for (int row = 0; row < EXTRACT_ROWS; row++) {
        const DeviceAddress start = row_address(params.alpha, smaller(y + row, params.luma.rows - 1)) - place;
        if (params.alpha.address)
            runs[row] = load_run<Bytes, Step * EXTRACT_COLUMNS>(start + x * Bytes * Step);
    }
    SampleTarget luma = params.luma;
    luma.quantiser.dither = false;
    write_block_of<Bytes, EXTRACT_ROWS, EXTRACT_COLUMNS>(luma, x, y, [&](int row, int i) {
        if constexpr (Step == 1)
            return float_from(run_sample(runs[row], i, params.mask), 0) * params.gain;
        else
            return float_from(pick_bytes(runs[row].word[i], 0, 0x4440 + place), 0) * params.gain;
    });
}

KERNEL(KERNEL_NAME, ExtractParams, KEY_THREADS_X *KEY_THREADS_Y, 8)
{
    if (block_y() >= params.luma_block_rows) {
        const int spare = (block_y() - params.luma_block_rows) * grid_width() + block_x();
        fill_block(params.neutral, params.first_fill_block + spare);
        return;
    }
    const int x = (block_x() * KEY_THREADS_X + thread_x()) * EXTRACT_COLUMNS;
    const int y = (block_y() * KEY_THREADS_Y + thread_y()) * EXTRACT_ROWS;
    if (x >= params.luma.count || y >= params.luma.rows)
        return;
    if (params.luma.quantiser.bytes == 2)
        extract<2, 1>(params, x, y);
    else if (params.alpha.step == 4)
        extract<1, 4>(params, x, y);
    else
        extract<1, 1>(params, x, y);
}
