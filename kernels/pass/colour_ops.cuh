/* Runs the list of colour operations on a thread's pixels. Each is applied to all of them, to share its set-up. */
#pragma once

#include "colour_cube.cuh"
#include "colour_reshape.cuh"

#ifndef COLOUR_RESHAPES
#define COLOUR_RESHAPES (!COLOUR_GRADES)
#endif

template <int Count>
DEVICE void apply_gamma(const float *values, Pixel (&pixels)[Count])
{
    UNROLL
    for (int component = 0; component < 3; component++) {
        if (values[component] == 1)
            continue;
        UNROLL
        for (int i = 0; i < Count; i++) {
            float &x = pixels[i].value[component];
            x = bent(x, values[component], values[3 + component], values[6 + component]);
        }
    }
}

template <int Count>
DEVICE void apply_rare_op(int kind, const ColourOp &op, Pixel (&pixels)[Count])
{
    switch (kind) {
    case COLOUR_OP_GAMMA:
        apply_gamma(op.values, pixels);
        break;
    case COLOUR_OP_OCTAVE_CURVE:
        map_components(pixels, [&](float x) { return saturate(octave_curve(op, magnitude(x))); });
        break;
    case COLOUR_OP_TONE_EACH:
        map_components(pixels, [&](float x) { return saturate(x * tone_gain(op, x)); });
        break;
    case COLOUR_OP_TONE_LUMA:
        map_pixels(pixels, [&](Pixel p) { return scaled(p, tone_gain(op, dot(op.values, p))); });
        break;
    case COLOUR_OP_TONE_INTENSITY:
        map_pixels(pixels, [&](Pixel p) { return intensity_mapped(op, p); });
        break;
    case COLOUR_OP_BELOW_WHITE:
        map_pixels(pixels, [&](Pixel p) { return below_white(op.values, p); });
        break;
    case COLOUR_OP_NEAREST:
        map_pixels(pixels, [&](Pixel p) { return cube_nearest(op, p); });
        break;
    case COLOUR_OP_TRILINEAR:
        map_pixels(pixels, [&](Pixel p) { return cube_trilinear(op, p); });
        break;
    case COLOUR_OP_TETRAHEDRAL:
        map_pixels(pixels, [&](Pixel p) { return cube_tetrahedral(op, p); });
        break;
    default:
        if constexpr (COLOUR_RESHAPES)
            reshape(op, pixels);
        break;
    }
}

template <int Count>
DEVICE void apply_op_as(int kind, const ColourOp &op, Pixel (&pixels)[Count])
{
    const float *values = op.values;
    switch (kind) {
    case COLOUR_OP_AFFINE:
        map_pixels(pixels, [&](Pixel p) { return transformed(values, p); });
        break;
    case COLOUR_OP_CLIP:
        map_pixels(pixels, [&](Pixel p) { return saturated(transformed(values, p)); });
        break;
    case COLOUR_OP_CURVE:
        map_pixels(pixels, [&](Pixel p) {
            const auto curved = [&](int i) { return even_curve(op, i * op.count, values[0], p.value[i]); };
            return Pixel{{curved(0), curved(1), curved(2)}};
        });
        break;
    case COLOUR_OP_LUMA_GAIN:
        map_pixels(pixels, [&](Pixel p) { return scaled(p, fast_power(larger(dot(values, p), tiny), values[3])); });
        break;
    case COLOUR_OP_INTO_GAMUT:
        if (any_negative(pixels))
            map_pixels(pixels, [&](Pixel p) { return into_gamut(values, p); });
        break;
    case COLOUR_OP_DESATURATE:
        map_pixels(pixels, [&](Pixel p) { return desaturated(values, p); });
        break;
    case COLOUR_OP_TONE:
        map_pixels(pixels, [&](Pixel p) { return saturated(scaled(p, tone_gain(op, highest(p)))); });
        break;
    case COLOUR_OP_POWER:
        map_components(pixels, [&](float x) { return fast_power(x, values[0]); });
        break;
    case COLOUR_OP_POWER_TOE:
        map_components(pixels, [&](float x) { return power_with_toe(values, x); });
        break;
    default:
        if constexpr (COLOUR_EVERY_OP)
            apply_rare_op(kind, op, pixels);
        break;
    }
}

/* From stored samples less their zeros to what the operations take. */
template <int Count>
DEVICE void enter(const ColourParams &params, Pixel (&pixels)[Count])
{
    map_pixels(pixels, [&](Pixel p) { return saturated(transformed(params.enter, p)); });
}

template <int Count>
DEVICE void apply_ops(const ColourParams &params, Pixel (&pixels)[Count])
{
    UNROLL_BY(1)
    for (int i = 0; i < params.op_count; i++)
        apply_op_as(params.ops[i].kind, params.ops[i], pixels);
}
