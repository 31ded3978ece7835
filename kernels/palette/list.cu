/* Lists the colours of a hash table, as points. */
#include "colours.cuh"

constexpr int PAIRS = LIST_SLOTS / LIST_THREADS / 2;

KERNEL(KERNEL_NAME, ListParams, LIST_THREADS, 4)
{
    const DeviceAddress first = indexed(params.slots.address, block_x() * LIST_SLOTS + 2 * thread_x(), 8);
    uint32_t used = 0;
    UNROLL
    for (int i = 0; i < PAIRS; i++) {
        const Words4 pair = load<Words4>(first + i * LIST_THREADS * 16);
        used += (pair.word[0] != 0) + (pair.word[2] != 0);
    }
    if (!used)
        return;

    uint32_t place = atomic_fetch_add_32(params.slots.tallies + 4, used);
    UNROLL_BY(1)
    for (int i = 0; i < 2 * PAIRS; i++) {
        const Words2 slot = load<Words2>(first + i / 2 * LIST_THREADS * 16 + i % 2 * 8);
        if (!slot.word[0])
            continue;
        const Point point = point_of(slot.word[1], params.oklab);
        store(indexed(params.list, place++, sizeof(WeightedColour)),
              Words4{{point.at[0] | point.at[1] << 16, point.at[2] | point.at[3] << 16, slot.word[0], 0}});
    }
}
