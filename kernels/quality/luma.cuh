/* What the kernels of VIF, ADM and motion share: reading brightness, libvmaf's windows, and adding up a block. */
#pragma once

#include "kernels/lib/device.cuh"
#include "luma.h"

DEVICE DeviceAddress sample_address(const SampleGrid &grid, int x, int y)
{
    return grid.address + static_cast<uint32_t>(x * grid.step) + static_cast<int64_t>(y) * grid.pitch;
}

template <int Bytes>
DEVICE uint32_t load_code(const SampleGrid &grid, int x, int y, int shift)
{
    return load_unsigned<Bytes>(sample_address(grid, x, y)) >> (Bytes == 1 ? 0 : shift);
}

/* Mirrors about the first and last samples. What one mirroring leaves outside is never used. */
DEVICE int mirrored(int position, int count)
{
    return larger(smaller(larger(position, -position), 2 * count - 2 - position), 0);
}

/* Gaussians of radius 8, 4, 2 and 1, rounded as libvmaf's are. Each adds up to 2^16. */
template <int Radius>
DEVICE int gaussian(int distance)
{
    constexpr int weights[4][9] = {{7784, 7455, 6547, 5274, 3896, 2640, 1640, 935, 489},
                                   {14692, 12590, 7925, 3663, 1244},
                                   {26386, 16004, 3571},
                                   {43728, 10904}};
    return weights[Radius == 8 ? 0 : Radius == 4 ? 1 : Radius == 2 ? 2 : 3][distance];
}

/* `sum` plus the window around `centre`. Two values are added as a Pair before they are weighed. */
template <int Radius, typename Pair, typename Sum, typename Value>
DEVICE Sum add_window(Sum sum, const Value *centre)
{
    sum += static_cast<Sum>(centre[0]) * gaussian<Radius>(0);
    UNROLL
    for (int i = 1; i <= Radius; i++)
        sum += static_cast<Sum>(static_cast<Pair>(centre[-i]) + centre[i]) * gaussian<Radius>(i);
    return sum;
}

/* The low word of value >> bits, for fewer than 32 bits. */
DEVICE uint32_t shifted_down(uint64_t value, int bits)
{
    return funnel_shift(static_cast<uint32_t>(value), static_cast<uint32_t>(value >> 32), bits);
}

/* Adds what each of the block's threads passes to Count WideSums, always in the same order. */
template <int Threads, typename Number, int Count>
DEVICE void add_to_sums(DeviceAddress sums, int thread, const Number (&own)[Count])
{
    constexpr int lanes = 16; /* for each sum */
    static_assert(Count * lanes <= Threads);
    SHARED(Number, parts, (Threads + lanes) * Count);
    UNROLL
    for (int i = 0; i < Count; i++)
        parts[i * (Threads + lanes) + thread] = own[i];
    barrier();
    if (thread / 32 * 32 >= Count * lanes)
        return;

    const int which = smaller(thread / lanes, Count - 1);
    Number total = 0;
    UNROLL
    for (int i = 0; i < Threads; i += lanes)
        total += parts[which * (Threads + lanes) + i + thread % lanes];
    UNROLL
    for (int distance = lanes / 2; distance; distance /= 2)
        total += from_lane(total, thread % 32 ^ distance);
    if (thread != which * lanes)
        return;

    const auto high = static_cast<int64_t>(total * 0x1p-32);
    const auto low = static_cast<int64_t>(total - static_cast<double>(high) * 0x1p32);
    if (low)
        atomic_add(sums + which * sizeof(WideSum), low);
    if (high)
        atomic_add(sums + which * sizeof(WideSum) + sizeof(int64_t), high);
}
