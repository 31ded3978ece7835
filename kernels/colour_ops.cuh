/* Runs the list of colour operations on a thread's pixels. Each is applied to all of them, to share its set-up. */
#pragma once

#include "colour.h"
#include "device.cuh"

struct Pixel {
    float value[3];
};

/* Keeps a divisor or a logarithm's argument off zero. */
static constexpr float tiny = 1e-20F;

DEVICE float dot(const float *weights, const Pixel &pixel)
{
    return weights[0] * pixel.value[0] + weights[1] * pixel.value[1] + weights[2] * pixel.value[2];
}

DEVICE float lowest(const Pixel &pixel)
{
    return smaller(smaller(pixel.value[0], pixel.value[1]), pixel.value[2]);
}

DEVICE Pixel scaled(const Pixel &pixel, float gain, float offset)
{
    return {{pixel.value[0] * gain + offset, pixel.value[1] * gain + offset, pixel.value[2] * gain + offset}};
}

DEVICE Pixel scaled(const Pixel &pixel, float gain)
{
    return {{pixel.value[0] * gain, pixel.value[1] * gain, pixel.value[2] * gain}};
}

DEVICE float curve_piece(DeviceAddress table, uint32_t index, float x)
{
    const Words2 piece = load<Words2>(indexed(table, index, sizeof(Words2)));
    return as_float(piece.word[0]) + as_float(piece.word[1]) * x;
}

DEVICE float even_curve(DeviceAddress table, float x)
{
    return curve_piece(table, raw_index(x, EVEN_CURVE_INTERVALS), x);
}

DEVICE float octave_curve(DeviceAddress table, float x)
{
    constexpr int shift = 23 - OCTAVE_CURVE_BITS;
    constexpr uint32_t first = (127 - OCTAVE_CURVE_OCTAVES) << OCTAVE_CURVE_BITS;
    x = saturate(x + 1.0F / (1 << OCTAVE_CURVE_OCTAVES));
    return curve_piece(table - first * sizeof(Words2), as_bits(x) >> shift, x);
}

DEVICE Pixel into_gamut(const float *luma_weights, const Pixel &pixel)
{
    const float deficit = smaller(lowest(pixel), 0.0F);
    const float luma = larger(dot(luma_weights, pixel), tiny);
    const float gain = luma * fast_reciprocal(luma - deficit);
    return scaled(pixel, gain, -deficit * gain);
}

DEVICE Pixel desaturated(const float *values, const Pixel &pixel)
{
    const float luma = larger(dot(values, pixel), tiny);
    const float kept = saturate(values[3] * fast_reciprocal(luma));
    return scaled(pixel, kept, luma - luma * kept);
}

DEVICE Pixel saturated(const Pixel &pixel)
{
    return {{saturate(pixel.value[0]), saturate(pixel.value[1]), saturate(pixel.value[2])}};
}

DEVICE Pixel tone_mapped(DeviceAddress table, float scale, const Pixel &pixel)
{
    const float highest = larger(larger(pixel.value[0], pixel.value[1]), magnitude(pixel.value[2]));
    return saturated(scaled(pixel, octave_curve(table, highest * scale)));
}

DEVICE float power_with_toe(const float *values, float x)
{
    const float straight = x * values[4];
    const float curved = saturate(values[1] * fast_power(x, values[0]) + values[2]);
    return x < values[3] ? straight : curved;
}

template <int Count, typename Function>
DEVICE void map_pixels(Pixel (&pixels)[Count], Function function)
{
    UNROLL
    for (int i = 0; i < Count; i++)
        pixels[i] = function(pixels[i]);
}

template <int Count, typename Function>
DEVICE void map_components(Pixel (&pixels)[Count], Function function)
{
    map_pixels(pixels, [&](Pixel p) {
        return Pixel{{function(p.value[0]), function(p.value[1]), function(p.value[2])}};
    });
}

template <int Count>
DEVICE bool any_negative(const Pixel (&pixels)[Count])
{
    uint32_t signs = 0;
    UNROLL
    for (int i = 0; i < Count; i++)
        signs |= as_bits(pixels[i].value[0]) | as_bits(pixels[i].value[1]) | as_bits(pixels[i].value[2]);
    return signs >> 31;
}

template <int Count>
DEVICE void apply_op(const ColourOp &op, Pixel (&pixels)[Count])
{
    const float *values = op.values;
    switch (op.kind) {
    case COLOUR_OP_CURVE:
        map_components(pixels, [&](float x) { return even_curve(op.table, x); });
        break;
    case COLOUR_OP_LUMA_GAIN:
        map_pixels(pixels, [&](Pixel p) { return scaled(p, fast_power(larger(dot(values, p), tiny), values[3])); });
        break;
    case COLOUR_OP_MATRIX:
        map_pixels(pixels, [&](Pixel p) { return Pixel{{dot(values, p), dot(values + 3, p), dot(values + 6, p)}}; });
        break;
    case COLOUR_OP_INTO_GAMUT:
        if (any_negative(pixels))
            map_pixels(pixels, [&](Pixel p) { return into_gamut(values, p); });
        break;
    case COLOUR_OP_DESATURATE:
        map_pixels(pixels, [&](Pixel p) { return desaturated(values, p); });
        break;
    case COLOUR_OP_TONE:
        map_pixels(pixels, [&](Pixel p) { return tone_mapped(op.table, values[0], p); });
        break;
    case COLOUR_OP_POWER:
        map_components(pixels, [&](float x) { return fast_power(x, values[0]); });
        break;
    default:
        map_components(pixels, [&](float x) { return power_with_toe(values, x); });
        break;
    }
}
