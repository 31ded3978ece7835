/* Windows of a pyramid's level at any fraction of a pixel, and the cells of a field. */
#pragma once

#include "kernels/lib/device.cuh"
#include "motion.h"

constexpr int WINDOW = 8;
constexpr int WINDOW_WORDS = WINDOW * WINDOW / 4;
constexpr int CELL_STEPS = MOTION_CELL * MOTION_STEPS;
constexpr uint32_t ONES = 0x01010101;

/* An index into the parameters would put them in local memory. */
template <typename T>
DEVICE T one_of(bool second, T a, T b)
{
    return second ? b : a;
}

/* A place or a vector, in steps. */
struct Point {
    int x, y;
};

DEVICE Point operator+(Point a, Point b)
{
    return {a.x + b.x, a.y + b.y};
}

DEVICE Point operator-(Point a, Point b)
{
    return {a.x - b.x, a.y - b.y};
}

DEVICE Point operator*(Point a, int factor)
{
    return {a.x * factor, a.y * factor};
}

DEVICE int distance(Point a, Point b)
{
    return add_distance(a.x, b.x, add_distance(a.y, b.y, 0));
}

DEVICE Point rounded(float x, float y)
{
    return {static_cast<int>(round_down(x + 0.5F)), static_cast<int>(round_down(y + 0.5F))};
}

/* One of 3x3, in the order of reading. */
DEVICE Point neighbour(int index)
{
    return {index % 3 - 1, index / 3 - 1};
}

DEVICE Point own_cell()
{
    return {block_x() * MOTION_THREADS_X + thread_x(), block_y() * MOTION_THREADS_Y + thread_y()};
}

DEVICE Point centre_of(Point cell)
{
    return cell * CELL_STEPS + Point{CELL_STEPS / 2, CELL_STEPS / 2};
}

DEVICE Point cell_at(Point place)
{
    static_assert(CELL_STEPS == 1 << 6);
    return {place.x >> 6, place.y >> 6};
}

/* The nearest that the field has. */
DEVICE DeviceAddress cell_address(const MotionField &field, Point cell)
{
    const int index = clamp(cell.y, 0, field.rows - 1) * field.columns + clamp(cell.x, 0, field.columns - 1);
    return indexed(field.address, index, sizeof(MotionVector));
}

DEVICE Point unpacked(uint32_t word)
{
    return {static_cast<int16_t>(word), static_cast<int32_t>(word) >> 16};
}

DEVICE uint32_t packed(Point vector)
{
    return pick_bytes(clamp(vector.x, -32767, 32767), clamp(vector.y, -32767, 32767), 0x5410);
}

DEVICE Point vector_at(const MotionField &field, Point cell)
{
    return unpacked(load_unsigned<4>(cell_address(field, cell)));
}

DEVICE bool is_inside(const MotionLevel &level, Point place)
{
    return place.x >= 0 && place.y >= 0 && place.x <= level.width * MOTION_STEPS &&
           place.y <= level.height * MOTION_STEPS;
}

struct Window {
    uint32_t word[WINDOW_WORDS];
};

/* Bilinear, on two pixels at a time in the halves of a word. */
DEVICE Window window_at(const MotionLevel &level, Point centre)
{
    static_assert(MOTION_STEPS == 16);
    const int left = clamp((centre.x >> 4) - WINDOW / 2, -MOTION_BORDER, level.width);
    const int top = clamp((centre.y >> 4) - WINDOW / 2, -MOTION_BORDER, level.height);
    const uint32_t right = centre.x & 15;
    const uint32_t lower = centre.y & 15;
    const DeviceAddress start = level.address + (top * level.pitch + (left & ~3));
    Window window;
    uint32_t above[4] = {};
    UNROLL
    for (int y = 0; y <= WINDOW; y++) {
        const DeviceAddress row = indexed(start, y, level.pitch);
        const uint32_t loaded[] = {load_unsigned<4>(row), load_unsigned<4>(row + 4), load_unsigned<4>(row + 8)};
        const uint32_t words[] = {funnel_shift(loaded[0], loaded[1], 8 * left),
                                  funnel_shift(loaded[1], loaded[2], 8 * left), funnel_shift(loaded[2], 0, 8 * left)};
        UNROLL
        for (int i = 0; i < 2; i++) {
            const uint32_t odd = words[i] >> 8 & 0x00FF00FF;
            const uint32_t across[] = {(words[i] & 0x00FF00FF) * (16 - right) + odd * right,
                                       odd * (16 - right) +
                                           (funnel_shift(words[i], words[i + 1], 16) & 0x00FF00FF) * right};
            const auto down = [&](int k) { return above[2 * i + k] * (16 - lower) + across[k] * lower + 0x00800080; };
            if (y)
                window.word[2 * (y - 1) + i] = (down(0) >> 8 & 0x00FF00FF) | (down(1) & 0xFF00FF00);
            above[2 * i] = across[0];
            above[2 * i + 1] = across[1];
        }
    }
    return window;
}

DEVICE int difference(const Window &a, const Window &b)
{
    uint32_t sum = 0;
    UNROLL
    for (int i = 0; i < WINDOW_WORDS; i++)
        sum = add_byte_distances(a.word[i], b.word[i], sum);
    return static_cast<int>(sum);
}

DEVICE int sum_of(const Window &window)
{
    return difference(window, {});
}

DEVICE int sum_of_squares(const Window &window)
{
    uint32_t sum = 0;
    UNROLL
    for (int i = 0; i < WINDOW_WORDS; i++)
        sum = dot_bytes(window.word[i], window.word[i], sum);
    return static_cast<int>(sum);
}

/* The standard deviation. */
DEVICE float contrast_of(const Window &window)
{
    const int sum = sum_of(window);
    return fast_sqrt(static_cast<float>(WINDOW * WINDOW * sum_of_squares(window) - sum * sum)) / (WINDOW * WINDOW);
}
