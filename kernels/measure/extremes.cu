#include "extremes.h"
#include "kernels/lib/samples.cuh"

DEVICE void find_extremes(const ExtremesParams &params, int component)
{
    const int warps = grid_width() * EXTREMES_WARPS;
    const SampleGrid &grid = params.components[component];
    const int warp = block_x() * EXTREMES_WARPS + thread_y();
    int lowest = 0xFFFF;
    int highest = 0;
    for (int y = warp; y < params.height; y += warps) {
        UNROLL_BY(8)
        for (int x = thread_x(); x < params.width; x += 32) {
            const DeviceAddress address = indexed(row_address(grid, y), x, grid.step);
            const int sample = params.bytes == 1 ? load_unsigned<1>(address) : load_unsigned<2>(address) & params.mask;
            lowest = smaller(lowest, sample);
            highest = larger(highest, sample);
        }
    }
    UNROLL
    for (int distance = 16; distance; distance /= 2) {
        lowest = smaller(lowest, static_cast<int>(shuffle(lowest, thread_x() ^ distance)));
        highest = larger(highest, static_cast<int>(shuffle(highest, thread_x() ^ distance)));
    }
    if (!thread_x())
        store(indexed(params.results, component * warps + warp, sizeof(SampleRange)),
              Words2{{static_cast<uint32_t>(lowest), static_cast<uint32_t>(highest)}});
}

KERNEL(KERNEL_NAME, ExtremesParams, 32 * EXTREMES_WARPS, 4)
{
    UNROLL
    for (int component = 0; component < 4; component++) {
        if (params.components[component].address)
            find_extremes(params, component);
    }
}
