/* Adds a picture's colours to a hash table. Runs of a colour are added up in each thread, and then each block's colours
 * in shared memory, so that a flat picture does not make all threads queue at one slot. */
#include "atomics.cuh"
#include "colours.cuh"

constexpr int CACHE_BITS = 11;
constexpr int CACHE_SIZE = 1 << CACHE_BITS;
constexpr uint32_t VACANT = 0x01FE02FD; /* a rare colour, which is never cached */
constexpr int MOST_PROBES = 64;

/* Returns 1 if the colour is new. */
DEVICE uint32_t add_to_table(const ColourSlots &slots, uint32_t colour, uint32_t count)
{
    const uint32_t stride = colour * 0x85EBCA6BU >> 8 | 1;
    uint32_t slot = colour * slots.multiplier >> slots.shift;
    UNROLL_BY(1)
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        const DeviceAddress address = indexed(slots.address, slot, 8);
        uint64_t held = load_fresh_64(address);
        if (!held && !(held = fill_if_zero(address, static_cast<uint64_t>(colour) << 32 | count)))
            return 1;
        if (held >> 32 == colour) {
            atomic_add(address, count);
            break;
        }
        slot = (slot + stride) & ~0U >> slots.shift;
    }
    return 0;
}

KERNEL(KERNEL_NAME, CountParams, TILE_THREADS, 6)
{
    SHARED(uint32_t, cached, CACHE_SIZE);
    SHARED(uint32_t, counts, CACHE_SIZE);
    SHARED(uint32_t, new_in_block, 1);
    for (int i = tile_thread(); i < CACHE_SIZE; i += TILE_THREADS) {
        cached[i] = VACANT;
        counts[i] = 0;
    }
    if (!tile_thread())
        *new_in_block = 0;
    barrier();

    uint32_t colour = 0, run = 0, new_colours = 0;
    const auto end_run = [&] {
        if (!run)
            return;
        const uint32_t place = colour * 0x9E3779B1U >> (32 - CACHE_BITS);
        const uint32_t owner = replace_shared(&cached[place], VACANT, colour);
        if (colour != VACANT && (owner == VACANT || owner == colour))
            atomic_add_shared(&counts[place], run);
        else
            new_colours += add_to_table(params.slots, colour, run);
        run = 0;
    };
    const int x = tile_column();
    UNROLL_BY(1)
    for (int step = 0; step < 4 && x < params.width && tile_row(step) < params.height; step++) {
        const Words4 pixels = load<Words4>(item_at(params.pixels, x, tile_row(step)));
        const Words4 others = params.others.address ? load<Words4>(item_at(params.others, x, tile_row(step))) : pixels;
        UNROLL
        for (int i = 0; i < 4; i++) {
            if (x + i >= params.width || (params.others.address && pixels.word[i] == others.word[i]))
                continue;
            if (pixels.word[i] != colour)
                end_run();
            colour = pixels.word[i];
            run++;
        }
    }
    end_run();
    barrier();

    UNROLL_BY(1)
    for (int i = tile_thread(); i < CACHE_SIZE; i += TILE_THREADS) {
        if (counts[i])
            new_colours += add_to_table(params.slots, cached[i], counts[i]);
    }
    if (new_colours)
        atomic_add_shared(new_in_block, new_colours);
    barrier();
    if (!tile_thread() && *new_in_block)
        atomic_add_32(params.slots.tallies, *new_in_block);
}
