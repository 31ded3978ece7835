/* Looking a pixel up in a cube. */
#pragma once

#include "colour_pixel.cuh"

DEVICE Pixel cube_point(DeviceAddress address)
{
    const Words2 point = load<Words2>(address);
    const uint32_t blue = pick_bytes(point.word[0], point.word[1], 0x304B);
    return {{as_float(point.word[0]), as_float(point.word[1]), as_float(blue)}};
}

DEVICE Pixel plus_weighted(const Pixel &sum, const Pixel &point, float weight)
{
    return {{sum.value[0] + point.value[0] * weight, sum.value[1] + point.value[1] * weight,
             sum.value[2] + point.value[2] * weight}};
}

/* `corner` is whole_origin plus the point's place along each axis. The origins add a multiple of 2^24, which
 * cube_start() takes off; no index is that large, so the sum never wraps. */
DEVICE uint32_t cube_index(const ColourOp &op, const Pixel &corner)
{
    return (as_bits(corner.value[2]) * op.count + as_bits(corner.value[1])) * op.count + as_bits(corner.value[0]);
}

DEVICE uint32_t cube_origins(const ColourOp &op)
{
    return cube_index(op, {{whole_origin, whole_origin, whole_origin}});
}

DEVICE DeviceAddress cube_start(const ColourOp &op, uint32_t points_on)
{
    return op.table + (int64_t{points_on} - cube_origins(op)) * sizeof(Words2);
}

/* Finds the cell's first corner, and turns the pixel into its place in the cell. */
DEVICE uint32_t cube_cell(const ColourOp &op, Pixel &pixel)
{
    Pixel corner;
    UNROLL
    for (int i = 0; i < 3; i++) {
        corner.value[i] = multiply_add_down(pixel.value[i], op.values[0], whole_origin);
        pixel.value[i] = pixel.value[i] * op.values[0] + (whole_origin - corner.value[i]);
    }
    return cube_index(op, corner);
}

DEVICE Pixel cube_nearest(const ColourOp &op, const Pixel &pixel)
{
    return cube_point(entry_address(cube_start(op, 0), cube_index(op, scaled(pixel, op.values[0], whole_origin))));
}

DEVICE Pixel cube_trilinear(const ColourOp &op, Pixel pixel)
{
    const uint32_t cell = cube_cell(op, pixel);
    const uint32_t size = op.count;
    Pixel sum = {};
    UNROLL
    for (uint32_t edge = 0; edge < 4; edge++) {
        const DeviceAddress start = entry_address(cube_start(op, edge / 2 * size * size + edge % 2 * size), cell);
        const float weight =
            (edge % 2 ? pixel.value[1] : 1 - pixel.value[1]) * (edge / 2 ? pixel.value[2] : 1 - pixel.value[2]);
        sum = plus_weighted(sum, cube_point(start), weight - weight * pixel.value[0]);
        sum = plus_weighted(sum, cube_point(start + sizeof(Words2)), weight * pixel.value[0]);
    }
    return sum;
}

/* The corners round a pixel, as steps from its cell's first, and their weights. */
struct Tetrahedron {
    uint32_t cell;
    uint32_t steps[3];
    float weights[4];
};

/* Walks from the cell's first corner to its last, along the axes in order of the pixel's place on them. Where two
 * places are equal, the corner that depends on their order has no weight. */
DEVICE Tetrahedron tetrahedron_of(const ColourOp &op, Pixel pixel)
{
    const uint32_t cell = cube_cell(op, pixel);
    const float red = pixel.value[0];
    const float green = pixel.value[1];
    const float blue = pixel.value[2];
    const float most = highest(pixel);
    const auto bits = [&](int i) { return static_cast<int>(as_bits(pixel.value[i])); };
    const float least = as_float(smaller(smaller(bits(0), bits(1)), bits(2)));
    const float middle = as_float(bits(0) ^ bits(1) ^ bits(2) ^ as_bits(most) ^ as_bits(least));

    const uint32_t row = op.count;
    const uint32_t slice = row * row;
    const uint32_t second = either(red == most, either(green == most, slice, row), 1);
    const uint32_t third = either(blue == least, either(green == least, slice + row, slice + 1), row + 1);
    return {cell, {second, third, slice + row + 1}, {1 - most, most - middle, middle - least, least}};
}

DEVICE Pixel cube_tetrahedral(const ColourOp &op, const Pixel &pixel)
{
    const Tetrahedron around = tetrahedron_of(op, pixel);
    const DeviceAddress first = entry_address(cube_start(op, 0), around.cell);
    Pixel sum = scaled(cube_point(first), around.weights[0]);
    UNROLL
    for (int i = 0; i < 3; i++)
        sum = plus_weighted(sum, cube_point(entry_address(first, around.steps[i])), around.weights[1 + i]);
    return sum;
}

/* The luma of that result, from the cube's table of it. */
DEVICE float cube_tetrahedral_luma(const ColourOp &op, const Pixel &pixel)
{
    const Tetrahedron around = tetrahedron_of(op, pixel);
    const DeviceAddress lumas = entry_address(op.table, CUBE_POINTS(op.count));
    const DeviceAddress first = indexed(lumas - uint64_t{cube_origins(op)} * sizeof(float), around.cell, sizeof(float));
    float sum = as_float(load<uint32_t>(first)) * around.weights[0];
    UNROLL
    for (int i = 0; i < 3; i++)
        sum += as_float(load<uint32_t>(indexed(first, around.steps[i], sizeof(float)))) * around.weights[1 + i];
    return sum;
}
