/* Each thread makes four pixels of a level or of its border. */
#include "kernels/lib/samples.cuh"
#include "windows.cuh"

template <typename Pixel>
DEVICE void fill_level(const MotionLevel &level, Pixel pixel)
{
    const int left = 4 * own_cell().x - MOTION_BORDER;
    const int y = own_cell().y - MOTION_BORDER;
    if (left >= level.width + MOTION_BORDER || y >= level.height + MOTION_BORDER)
        return;
    uint32_t word = 0;
    UNROLL
    for (int i = 0; i < 4; i++)
        word |= pixel(clamp(left + i, 0, level.width - 1), clamp(y, 0, level.height - 1)) << 8 * i;
    store_unsigned<4>(level.address + (y * level.pitch + left), word);
}

#ifdef HALVES

KERNEL(KERNEL_NAME, CoarserParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    /* The weights are 1 3 3 1 each way. */
    fill_level(params.to, [&](int x, int y) {
        const int left = 2 * x - 1;
        uint32_t sum = 32;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const DeviceAddress row = params.from.address + ((2 * y - 1 + i) * params.from.pitch + (left & ~3));
            const uint32_t four = funnel_shift(load_unsigned<4>(row), load_unsigned<4>(row + 4), 8 * left);
            sum = dot_bytes(four, i % 3 ? 0x03090903 : 0x01030301, sum);
        }
        return sum >> 6;
    });
}

#else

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

#endif
