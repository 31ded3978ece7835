/* The step that hqdn3d's kernels share, for samples of SAMPLE_BYTES. FINE selects the table with an entry for every
 * difference. */
#pragma once

#include "detail.cuh"
#include "hqdn3d.h"

#define TABLE_QUADS (FINE ? 1 : HQDN3D_ENTRIES(false) * 2 / 16)
#define RUN_BYTES (2 * HQDN3D_RUN)
/* A difference that no table gives a pull for. */
#define UNRELATED (HQDN3D_HIGHEST + 1)

struct Table {
    DeviceAddress address;
    const Words4 *shared;
};

/* It can be read after a barrier. */
template <int Threads>
DEVICE Table stage_table(DeviceAddress address, Words4 *shared)
{
    UNROLL
    for (int first = 0; first < (FINE ? 0 : TABLE_QUADS); first += Threads) {
        const int i = first + thread_x();
        if (first + Threads <= TABLE_QUADS || i < TABLE_QUADS)
            shared[i] = load<Words4>(address + i * sizeof(Words4));
    }
    return {address, shared};
}

DEVICE int pull_for(const Table &table, int difference)
{
    if (FINE)
        return static_cast<short>(load_unsigned<2>(indexed(table.address, difference + HQDN3D_REACH, 2)));
    const short *middle = reinterpret_cast<const short *>(table.shared) + HQDN3D_ENTRIES(false) / 2;
    return middle[difference >> HQDN3D_BIN_BITS(false)];
}

/* The last result, in two parts, since only the pull has to be waited for. */
struct Trail {
    int sample, pull;
};

DEVICE void follow(Trail &trail, const Table &table, int sample)
{
    trail = {sample, pull_for(table, trail.sample - sample + trail.pull)};
}

DEVICE int half_of(uint32_t word, int index)
{
    return index % 2 ? word >> 16 : word & 0xFFFF;
}

template <int Bytes, int Count>
DEVICE int widened(const Hqdn3dParams &params, const Run<Bytes, Count> &run, int index)
{
    if constexpr (Bytes == 1)
        return pick_bytes(run.word[index / 4], params.middles, 0x5504 + index % 4 * 0x10);
    return half_of((run.word[index / 2] & params.mask) << params.spare_bits | params.middles, index);
}

/* Where a row of the run at `x` is in a widened picture. */
DEVICE DeviceAddress widened_offset(const Hqdn3dJob &job, uint32_t x, uint32_t y)
{
    return indexed((x / HQDN3D_RUN * HQDN3D_TILE_ROWS + y % HQDN3D_TILE_ROWS) * RUN_BYTES, y / HQDN3D_TILE_ROWS,
                   job.tile_columns * HQDN3D_TILE_BYTES);
}
