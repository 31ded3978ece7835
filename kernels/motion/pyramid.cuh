/* What the kernels that make a pyramid share. Each thread makes four pixels of a level or of its border. */
#pragma once

#include "windows.cuh"

template <typename Pixel>
DEVICE void fill_level(const MotionLevel &level, Pixel pixel)
{
    const int left = 4 * own_cell().x - MOTION_BORDER;
    const int y = own_cell().y - MOTION_BORDER;
    if (left >= level.width + MOTION_BORDER || y >= level.height + MOTION_BORDER)
        return;
    uint32_t word = 0;
    UNROLL
    for (int i = 0; i < 4; i++)
        word |= pixel(clamp(left + i, 0, level.width - 1), clamp(y, 0, level.height - 1)) << 8 * i;
    store_unsigned<4>(level.address + (y * level.pitch + left), word);
}
