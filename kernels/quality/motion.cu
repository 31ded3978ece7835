/* VMAF's measure of motion. A thread has a column of the tile, and gets its neighbours' through shared memory. */
#include "motion.h"

#include "luma.cuh"

constexpr int RADIUS = (DIFFERENCE_THREADS - DIFFERENCE_TILE_WIDTH) / 2;
constexpr int COLUMN = DIFFERENCE_TILE_HEIGHT + 2 * RADIUS;

KERNEL(KERNEL_NAME, DifferenceParams, DIFFERENCE_THREADS, 4)
{
    SHARED(int, blurred, DIFFERENCE_TILE_HEIGHT *DIFFERENCE_THREADS);
    const LumaPair &frames = params.frames;
    const int depth = SAMPLE_BYTES == 1 ? 8 : frames.depth;
    const int shift = SAMPLE_BYTES == 1 ? 0 : frames.shift;
    const int x = block_x() * DIFFERENCE_TILE_WIDTH - RADIUS + thread_x();
    const int top = block_y() * DIFFERENCE_TILE_HEIGHT;
    const bool counts = thread_x() >= RADIUS && thread_x() < RADIUS + DIFFERENCE_TILE_WIDTH && x < params.width;
    const int rows = counts ? params.height - top : 0;

    if (x < params.width + RADIUS) {
        const int source_x = mirrored(x, params.width);
        uint32_t later[COLUMN];
        int differences[COLUMN];
        UNROLL
        for (int i = 0; i < COLUMN; i++) {
            const int y = mirrored(top - RADIUS + i, params.height);
            later[i] = load_code<SAMPLE_BYTES>(frames.second, source_x, y, shift);
            differences[i] = static_cast<int>(load_code<SAMPLE_BYTES>(frames.first, source_x, y, shift) - later[i]);
        }
        UNROLL
        for (int row = 0; row < DIFFERENCE_TILE_HEIGHT; row++) {
            blurred[row * DIFFERENCE_THREADS + thread_x()] =
                add_window<RADIUS, int>(1 << (depth - 1), differences + RADIUS + row) >> depth;
            if (row < rows)
                store_unsigned<SAMPLE_BYTES>(sample_address(params.copy, x, top + row), later[RADIUS + row] << shift);
        }
    }
    barrier();

    int sum = 0;
    if (counts) {
        UNROLL
        for (int row = 0; row < DIFFERENCE_TILE_HEIGHT; row++) {
            const int64_t window =
                add_window<RADIUS, int, int64_t>(1 << 15, blurred + row * DIFFERENCE_THREADS + thread_x());
            sum = add_distance(row < rows ? static_cast<int>(window >> 16) : 0, 0, sum);
        }
    }
    const uint32_t sums[] = {static_cast<uint32_t>(sum)};
    add_to_sums<DIFFERENCE_THREADS>(params.sum, thread_x(), sums);
}
