/* Maps pixels to a palette, each on its own, after adding a pattern that may be all zeros. */
#include "colours.cuh"

DEVICE uint32_t brightened(uint32_t colour, int amount)
{
    uint32_t result = colour & 0xFF000000;
    UNROLL
    for (int shift = 0; shift < 24; shift += 8)
        result |= clamp(static_cast<int>(colour >> shift & 0xFF) + amount, 0, 255) << shift;
    return result;
}

KERNEL(KERNEL_NAME, MapParams, TILE_THREADS, 6)
{
    SHARED(Point, choices, PALETTE_COLOURS);
    const ColourSearch &search = params.search;
    if (!search.table) {
        load_choices(search, choices, tile_thread(), TILE_THREADS);
        barrier();
    }
    /* A thread's rows are eight apart, so they share a row of the pattern. */
    const int x = tile_column();
    const uint32_t amounts = load<uint32_t>(search.palette + offsetof(PaletteData, pattern) + thread_y() * 8 + x % 8);
    UNROLL_BY(1)
    for (int step = 0; step < 4 && x < params.width && tile_row(step) < params.height; step++) {
        const Words4 pixels = load<Words4>(item_at(params.pixels, x, tile_row(step)));
        uint32_t indices[4];
        UNROLL
        for (int i = 0; i < 4; i++)
            indices[i] =
                nearest_index(search, choices, brightened(pixels.word[i], static_cast<signed char>(amounts >> 8 * i)));
        uint32_t word = 0;
        UNROLL
        for (int i = 0; i < 4; i++)
            word |= either(pixels.word[i] < search.clear_below, indices[i], PALETTE_COLOURS - 1) << 8 * i;
        store_unsigned<4>(item_at(params.indices, x, tile_row(step)), word);
    }
}
