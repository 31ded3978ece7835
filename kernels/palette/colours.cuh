/* Colours as points, and the search for the nearest one of a palette. All of it is exact. */
#pragma once

#include "kernels/lib/device.cuh"
#include "palette.h"

struct alignas(16) Point {
    uint32_t at[4];
};

DEVICE DeviceAddress item_at(const SampleGrid &grid, int x, int y)
{
    return indexed(grid.address, y, grid.pitch) + static_cast<int64_t>(x) * grid.step;
}

DEVICE int tile_thread()
{
    return thread_y() * TILE_THREADS_X + thread_x();
}

DEVICE int tile_column()
{
    return block_x() * TILE_WIDTH + 4 * thread_x();
}

DEVICE int tile_row(int step)
{
    return block_y() * TILE_HEIGHT + step * TILE_THREADS_Y + thread_y();
}

/* Products may wrap, since the whole sum fits. */
DEVICE uint32_t weighted_sum(const uint32_t (&values)[3], int first, int second, int third, uint32_t origin)
{
    return (values[0] * first + values[1] * second + values[2] * third + origin * OKLAB_ONE + OKLAB_ONE / 2) /
           OKLAB_ONE;
}
#define OKLAB_ROW(values, first, second, third, origin) \
    weighted_sum(values, OKLAB_FIXED(first), OKLAB_FIXED(second), OKLAB_FIXED(third), origin)

/* The matrices are those that define OkLab. */
DEVICE Point point_of(uint32_t colour, DeviceAddress oklab)
{
    const uint32_t codes[] = {colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF};
    if (!oklab)
        return {{codes[1], codes[0], codes[2], colour >> 24}};
    uint32_t light[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        light[i] = load_unsigned<2>(indexed(oklab, codes[i], 2));
    uint32_t cones[] = {OKLAB_ROW(light, 0.4122214708, 0.5363325363, 0.0514459929, 0),
                        OKLAB_ROW(light, 0.2119034982, 0.6806995451, 0.1073969566, 0),
                        OKLAB_ROW(light, 0.0883024619, 0.2817188376, 0.6299787005, 0)};
    UNROLL
    for (int i = 0; i < 3; i++)
        cones[i] = load_unsigned<2>(indexed(oklab + offsetof(OklabTables, cube_root), cones[i], 2));
    return {{OKLAB_ROW(cones, 0.2104542553, 0.7936177850, -0.0040720468, 0),
             OKLAB_ROW(cones, 1.9779984951, -2.4285922050, 0.4505937099, OKLAB_GREY),
             OKLAB_ROW(cones, 0.0259040371, 0.7827717662, -0.8086757660, OKLAB_GREY), colour >> 24}};
}

/* That of black from white, which is the largest, just fits. */
template <int Axes>
DEVICE uint32_t squared_distance(const Point &a, const Point &b)
{
    uint32_t sum = 0;
    UNROLL
    for (int i = 0; i < Axes; i++)
        sum += (a.at[i] - b.at[i]) * (a.at[i] - b.at[i]);
    return sum;
}

DEVICE uint32_t index_of_choice(const ColourSearch &search, int choice)
{
    return load_unsigned<1>(search.palette + offsetof(PaletteData, choices) + choice);
}

DEVICE uint32_t palette_colour(const ColourSearch &search, uint32_t index)
{
    return load<uint32_t>(indexed(search.palette, index, 4));
}

/* A barrier has to follow. */
DEVICE void load_choices(const ColourSearch &search, Point *choices, int thread, int threads)
{
    for (int i = thread; i < search.choice_count; i += threads)
        choices[i] = point_of(palette_colour(search, index_of_choice(search, i)) & search.mask, search.oklab);
}

/* Of two that are equally near, the first wins. `choices` is needed only without a table. */
DEVICE uint32_t nearest_index(const ColourSearch &search, const Point *choices, uint32_t colour)
{
    if (search.table)
        return load_unsigned<1>(search.table + (colour & 0xFFFFFF));
    const Point point = point_of(colour & search.mask, search.oklab);
    uint32_t least = ~0U;
    int best = 0;
    UNROLL_BY(4)
    for (int i = 0; i < search.choice_count; i++) {
        const uint32_t distance = squared_distance<4>(point, choices[i]);
        best = distance < least ? i : best;
        least = distance < least ? distance : least;
    }
    return index_of_choice(search, best);
}
