/* What expressions can read of a picture. */
#pragma once

#include "formula.h"
#include "kernels/lib/ieee.cuh"
#include "kernels/lib/samples.cuh"

DEVICE uint32_t code_at(const SampleGrid &grid, const SampleCoding &coding, int x, int y)
{
    const DeviceAddress address = indexed(row_address(grid, y), x, grid.step);
    return coding.bytes == 1 ? load_unsigned<1>(address) : load_unsigned<2>(address) >> coding.shift & coding.highest;
}

DEVICE double read_whole(const FormulaSource &source, const SampleCoding &coding, int x, int y)
{
    if (!source.grid.address)
        return 0;
    return double_from(code_at(source.grid, coding, smaller(x, source.last_x) >> source.shift_x,
                               smaller(y, source.last_y) >> source.shift_y));
}

/* What is not a number goes to `low`. */
DEVICE double limited(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

DEVICE double between_two(double first, double second, double share)
{
    return product(1 - share, first) + product(share, second);
}

DEVICE double read_at(const FormulaSource &source, const SampleCoding &coding, bool interpolates, double x, double y)
{
    x = limited(x, 0, double_from(source.last_x));
    y = limited(y, 0, double_from(source.last_y));
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    if (!interpolates || !source.grid.address)
        return read_whole(source, coding, left, top);
    const auto along = [&](int row) {
        return between_two(double_from(code_at(source.grid, coding, left, row)),
                           double_from(code_at(source.grid, coding, smaller(left + 1, source.width - 1), row)),
                           x - double_from(left));
    };
    return between_two(along(top), along(smaller(top + 1, source.height - 1)), y - double_from(top));
}

/* Past an edge the picture is mirrored, so a running sum is `wholes` times the total, plus `sign` times one inside. */
struct Reflection {
    int wholes, sign, index;
};

DEVICE Reflection reflect(double place, int size)
{
    Reflection result = {0, 1, static_cast<int>(nearest_even(limited(place, -size, 2 * size)))};
    if (result.index >= size)
        result = {2, -1, 2 * (size - 1) - result.index};
    if (result.index < 0)
        result = {result.wholes, result.index == -1 ? 0 : -result.sign, larger(-2 - result.index, 0)};
    return result;
}

DEVICE double read_sum(const FormulaSource &source, double x, double y)
{
    if (!source.grid.address)
        return 0;
    const Reflection across = reflect(x, source.width);
    const Reflection down = reflect(y, source.height);
    double total = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int weight = (i % 2 ? across.wholes : across.sign) * (i / 2 ? down.wholes : down.sign);
        const int column = i % 2 ? source.width - 1 : across.index;
        const int row = i / 2 ? source.height - 1 : down.index;
        if (weight) {
            const Words2 sum = load<Words2>(indexed(source.sums, row * source.width + column, sizeof(double)));
            total += weight * double_in(sum.word[0], sum.word[1]);
        }
    }
    return total;
}
