/* What the kernels for interlaced video share. */
#pragma once

#include "fields.h"
#include "kernels/lib/unaligned.cuh"

constexpr int FIELD_THREADS = FIELD_THREADS_X * FIELD_THREADS_Y;

DEVICE int distance(int a, int b)
{
    return add_distance(a, b, 0);
}

DEVICE const FieldPlane &plane_of_block(const FieldPlanes &planes)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < 4; i++)
        index += block_y() >= planes.at[i].first_block_row;
    return planes.at[index];
}

/* Which of the plane's strips of rows the thread has. */
DEVICE int strip_of_thread(const FieldPlane &plane)
{
    return (block_y() - plane.first_block_row) * FIELD_THREADS_Y + thread_y();
}

DEVICE int row_bytes(const FieldPlane &plane)
{
    return plane.width * plane.of[0].step;
}

DEVICE DeviceAddress address_in(const SampleGrid &grid, int offset, int y)
{
    return grid.address + static_cast<int64_t>(y) * grid.pitch + offset;
}

/* A vector's worth of codes, without their unused bits. */
template <int Bytes>
struct Codes {
    static constexpr int count = VECTOR_ALIGNMENT / Bytes;
    Words4 vector;
};

template <int Bytes>
DEVICE int code(const Codes<Bytes> &codes, int i)
{
    return static_cast<int>(Bytes == 1 ? pick_bytes(codes.vector.word[i / 4], 0, 0x4440 + i % 4)
                                       : pick_bytes(codes.vector.word[i / 2], 0, i % 2 ? 0x4432 : 0x4410));
}

/* A row outside the plane gives the nearest. */
template <int Bytes>
DEVICE Codes<Bytes> load_codes(const FieldPlanes &planes, const FieldPlane &plane, int picture, int offset, int y)
{
    Codes<Bytes> codes = {load<Words4>(address_in(plane.of[picture], offset, clamp(y, 0, plane.rows - 1)))};
    UNROLL
    for (int i = 0; Bytes == 2 && i < 4; i++)
        codes.vector.word[i] = codes.vector.word[i] >> planes.shift & planes.highest_code * 0x10001;
    return codes;
}

/* The same, with zeros for the padding in which a row's last vector ends. */
template <int Bytes>
DEVICE Codes<Bytes> load_only_codes(const FieldPlanes &planes, const FieldPlane &plane, int picture, int offset, int y)
{
    Codes<Bytes> codes = load_codes<Bytes>(planes, plane, picture, offset, y);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int kept = clamp(row_bytes(plane) - offset - 4 * i, 0, 4);
        codes.vector.word[i] &= kept == 4 ? ~0U : (1U << 8 * kept) - 1;
    }
    return codes;
}

template <int Bytes, typename Code>
DEVICE Codes<Bytes> make_codes(Code code_at)
{
    Codes<Bytes> codes;
    UNROLL
    for (int i = 0; i < 4; i++) {
        if constexpr (Bytes == 1)
            codes.vector.word[i] = pick_bytes(pick_bytes(code_at(4 * i), code_at(4 * i + 1), 0x40),
                                              pick_bytes(code_at(4 * i + 2), code_at(4 * i + 3), 0x40), 0x5410);
        else
            codes.vector.word[i] = pick_bytes(code_at(2 * i), code_at(2 * i + 1), 0x5410);
    }
    return codes;
}

template <int Bytes>
DEVICE void store_codes(const FieldPlanes &planes, const FieldPlane &plane, int picture, int offset, int y,
                        Codes<Bytes> codes)
{
    UNROLL
    for (int i = 0; Bytes == 2 && i < 4; i++)
        codes.vector.word[i] <<= planes.shift;
    store_part(address_in(plane.of[picture], offset, y), codes.vector, 0, row_bytes(plane) - offset);
}

/* One sample, reduced to the 8 bits for which the field matcher's thresholds were chosen. */
template <int Bytes>
DEVICE int coarse_code(const FieldPlanes &planes, const FieldPlane &plane, int picture, int x, int y)
{
    const SampleGrid &grid = plane.of[picture];
    const uint32_t sample = load_unsigned<Bytes>(address_in(grid, x * grid.step, clamp(y, 0, plane.rows - 1)));
    return static_cast<int>(Bytes == 1 ? sample : sample >> (planes.shift + planes.depth - 8) & 0xFF);
}

/* Adds what all the block's threads pass to as many 64-bit totals. A block's own sums fit 32 bits. */
template <int Count>
DEVICE void add_to_totals(DeviceAddress totals, const int (&values)[Count])
{
    SHARED(uint32_t, sums, Count);
    const int thread = thread_y() * FIELD_THREADS_X + thread_x();
    if (thread < Count)
        sums[thread] = 0;
    barrier();
    UNROLL
    for (int i = 0; i < Count; i++)
        atomic_add_shared(&sums[i], values[i]);
    barrier();
    if (thread < Count && sums[thread])
        atomic_add(totals + thread * sizeof(uint64_t), sums[thread]);
}

DEVICE DeviceAddress cell_address(const TallyParams &params, int column, int row)
{
    return indexed(params.tally + sizeof(Tally), row * params.cells_across + column, sizeof(uint64_t));
}
