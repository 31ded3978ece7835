#include "expand_indices.h"
#include "kernels/lib/device.cuh"

KERNEL(KERNEL_NAME, ExpandParams, EXPAND_COLOURS, 4)
{
    SHARED(uint32_t, palette, EXPAND_COLOURS);
    const int thread = thread_y() * EXPAND_THREADS_X + thread_x();
    palette[thread] = params.palette[thread];
    barrier();

    const int x = (block_x() * EXPAND_THREADS_X + thread_x()) * EXPAND_COLUMNS;
    const int y = block_y() * EXPAND_THREADS_Y + thread_y();
    if (x >= params.width || y >= params.height)
        return;
    const uint32_t indices = load<uint32_t>(indexed(params.indices, y, params.index_pitch) + x);
    Words4 pixels;
    UNROLL
    for (int i = 0; i < EXPAND_COLUMNS; i++)
        pixels.word[i] = x + i < params.width ? palette[indices >> 8 * i & 0xFF] : 0;
    store(indexed(params.pixels, y, params.pixel_pitch) + x * sizeof(uint32_t), pixels);
}
