/* Finds the rectangle in which two pictures differ. */
#include "atomics.cuh"
#include "colours.cuh"

KERNEL(KERNEL_NAME, ChangesParams, TILE_THREADS, 4)
{
    SHARED(uint32_t, block_reach, 4);
    if (tile_thread() < 4)
        block_reach[tile_thread()] = 0;
    barrier();

    const int x = tile_column();
    int reach[4] = {};
    UNROLL
    for (int step = 0; step < 4; step++) {
        const int y = smaller(tile_row(step), params.height - 1);
        const Words4 pixels = x < params.width ? load<Words4>(item_at(params.pixels, x, y)) : Words4{};
        const Words4 others = x < params.width ? load<Words4>(item_at(params.others, x, y)) : Words4{};
        UNROLL
        for (int i = 0; i < 4; i++) {
            const int own[] = {params.width - x - i, params.height - y, x + i + 1, y + 1};
            const bool differs = x + i < params.width && pixels.word[i] != others.word[i];
            UNROLL
            for (int side = 0; side < 4; side++)
                reach[side] = larger(reach[side], differs ? own[side] : 0);
        }
    }
    UNROLL
    for (int side = 0; side < 4; side++) {
        if (reach[side])
            atomic_max_shared(&block_reach[side], reach[side]);
    }
    barrier();
    if (tile_thread() < 4 && block_reach[tile_thread()])
        atomic_max_32(params.state + 4 * tile_thread(), block_reach[tile_thread()]);
}
