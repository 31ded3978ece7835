/* Makes the finest level of a pyramid from a frame. */
#include "kernels/lib/samples.cuh"
#include "pyramid.cuh"

template <int Bytes>
DEVICE uint32_t sum_of_square(const BrightnessParams &params, SampleGrid grid, int left, int top)
{
    uint32_t sum = 0;
    UNROLL_BY(1)
    for (int y = top; y < top + params.side; y++) {
        const DeviceAddress row = row_address(grid, smaller(y, params.height - 1));
        for (int x = left; x < left + params.side; x++)
            sum += load_unsigned<Bytes>(indexed(row, smaller(x, params.width - 1), grid.step)) & params.mask;
    }
    return sum;
}

KERNEL(KERNEL_NAME, BrightnessParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    fill_level(params.level, [&](int x, int y) {
        float sum = 0;
        UNROLL_BY(1)
        for (int i = 0; i < params.grid_count; i++) {
            const SampleGrid grid = one_of(i == 2, one_of(i, params.grids[0], params.grids[1]), params.grids[2]);
            sum += static_cast<float>(params.bytes == 1
                                          ? sum_of_square<1>(params, grid, x * params.side, y * params.side)
                                          : sum_of_square<2>(params, grid, x * params.side, y * params.side));
        }
        return static_cast<uint32_t>(smaller(sum * params.gain + 0.5F, 255.0F));
    });
}
