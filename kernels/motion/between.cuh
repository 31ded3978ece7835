/* Which paths a cell of the new frame mixes. */
#pragma once

#include "between.h"
#include "windows.cuh"

/* Paths run through the cells' corners. A cell takes the four around it from each of three lattices, so that where
 * none fits, a wide mix of them gives a blur rather than blocks. The last path stands still. */
constexpr int STANDING = 3 * 4;

/* A cell of `misfits` has a number for each path, from the low end: the logarithm of its cost there. */
constexpr int MISFIT_BITS = 5;
constexpr int WORST_MISFIT = (1 << MISFIT_BITS) - 1;
constexpr int MISFIT_STEPS = 2; /* that double the cost */

struct Node {
    Point corner;
    int period; /* in cells */
};

DEVICE Node node_of(Point cell, int path)
{
    const int period = path < 4 ? 1 : path < 8 ? 3 : 9;
    return {Point{cell.x / period + path % 2, cell.y / period + path / 2 % 2} * period, period};
}

/* The last has one bit less. */
DEVICE uint64_t misfit_bits(int path, int misfit)
{
    return static_cast<uint64_t>(clamp(misfit, 0, WORST_MISFIT) >> (path == STANDING)) << MISFIT_BITS * path;
}

DEVICE int misfit_in(uint64_t misfits, int path)
{
    return (static_cast<int>(misfits >> MISFIT_BITS * path) & WORST_MISFIT) << (path == STANDING);
}

/* As it lies in the second word of a Path. */
DEVICE uint32_t share_bits(float later_share)
{
    return static_cast<uint32_t>(later_share * WHOLE_SHARE) << 16;
}

DEVICE bool is_cut(DeviceAddress score, float threshold)
{
    return as_float(load_unsigned<4>(score)) >= threshold;
}
