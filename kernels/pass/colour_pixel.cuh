/* What the colour operations do to one pixel. */
#pragma once

#include "colour.h"
#include "kernels/lib/samples.cuh"

struct Pixel {
    float value[3];
};

/* Keeps a divisor or a logarithm's argument off zero. */
static constexpr float tiny = 1e-20F;

DEVICE float dot(const float *weights, const Pixel &pixel)
{
    return weights[0] * pixel.value[0] + weights[1] * pixel.value[1] + weights[2] * pixel.value[2];
}

DEVICE float affine(const float *row, const Pixel &pixel)
{
    return row[3] + row[0] * pixel.value[0] + row[1] * pixel.value[1] + row[2] * pixel.value[2];
}

DEVICE Pixel transformed(const float *rows, const Pixel &pixel)
{
    return {{affine(rows, pixel), affine(rows + 4, pixel), affine(rows + 8, pixel)}};
}

/* Unless all are negative, floats are ordered as their bits are. Newer GPUs compare three integers at once. */
DEVICE float highest(const Pixel &pixel)
{
    const auto bits = [&](int i) { return static_cast<int>(as_bits(pixel.value[i])); };
    return as_float(larger(larger(bits(0), bits(1)), bits(2)));
}

/* The most negative component, or 0. Its bits are the highest too, read without a sign. */
DEVICE float deficit_of(const Pixel &pixel)
{
    const auto higher = [](uint32_t a, uint32_t b) { return a > b ? a : b; };
    return smaller(as_float(higher(higher(as_bits(pixel.value[0]), as_bits(pixel.value[1])), as_bits(pixel.value[2]))),
                   0.0F);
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

/* whole_origin plus a run's sample. */
template <int Bytes, int Count>
DEVICE float raised_sample(const Run<Bytes, Count> &run, int index, uint32_t mask)
{
    if constexpr (Bytes == 1)
        return as_float(pick_bytes(run.word[index / 4], whole_origin_bits, 0x7440 + index % 4));
    return as_float(pick_bytes(run.word[index / 2] & mask, whole_origin_bits, 0x7410 + index % 2 * 0x22));
}

/* Of a curve's piece, or a cube's point. */
DEVICE DeviceAddress entry_address(DeviceAddress table, uint32_t index)
{
    return indexed(table, index, sizeof(Words2));
}

/* `start` is in bytes from the operation's table. */
DEVICE float curve_piece(const ColourOp &op, int64_t start, uint32_t index, float x)
{
    const Words2 piece = load<Words2>(entry_address(op.table + start, index));
    return as_float(piece.word[0]) + as_float(piece.word[1]) * x;
}

DEVICE float even_curve(const ColourOp &op, int start, float intervals, float x)
{
    const uint32_t index = as_bits(multiply_add_down(x, intervals, whole_origin));
    return saturate(curve_piece(op, start - int64_t{whole_origin_bits} * int{sizeof(Words2)}, index, x));
}

/* `x` is from OCTAVE_CURVE_START to 1. */
DEVICE float within_octave_curve(const ColourOp &op, float x)
{
    constexpr int shift = 23 - OCTAVE_CURVE_BITS;
    constexpr int first = (127 - OCTAVE_CURVE_OCTAVES) << OCTAVE_CURVE_BITS;
    return curve_piece(op, -first * int{sizeof(Words2)}, as_bits(x) >> shift, x);
}

DEVICE float octave_curve(const ColourOp &op, float x)
{
    return within_octave_curve(op, saturate(x + OCTAVE_CURVE_START));
}

DEVICE Pixel into_gamut(const float *luma_weights, const Pixel &pixel)
{
    const float deficit = deficit_of(pixel);
    const float gain = saturate(1 + deficit * fast_reciprocal(magnitude(dot(luma_weights, pixel) - deficit)));
    /* In this order the lowest comes to exactly 0. The output's curve would magnify any rest. */
    return scaled({{pixel.value[0] - deficit, pixel.value[1] - deficit, pixel.value[2] - deficit}}, gain);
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

/* At a fixed luminance bright yellows would turn white, so half of the excess, in stops, is taken from that. */
DEVICE Pixel below_white(const float *luma_weights, const Pixel &pixel)
{
    const float top = highest(pixel);
    const float gain = fast_rsqrt(larger(top, 1.0F));
    const float luma = saturate(dot(luma_weights, pixel) * gain);
    const float kept = saturate((1 - luma) * fast_reciprocal(magnitude(top * gain - luma)));
    return saturated(scaled(pixel, kept * gain, luma - luma * kept));
}

DEVICE float tone_gain(const ColourOp &op, float light)
{
    return octave_curve(op, magnitude(light) * op.values[3]);
}

/* Ct and Cp say how L', M' and S' differ from I, so scaling those differences needs no matrix. */
DEVICE Pixel intensity_mapped(const ColourOp &op, const Pixel &pixel)
{
    const float intensity = 0.5F * (pixel.value[0] + pixel.value[1]);
    const float gain = octave_curve(op, intensity);
    const float kept = smaller(gain, fast_reciprocal(gain));
    return saturated(scaled(pixel, kept, intensity * (gain - kept)));
}

DEVICE float bent(float x, float exponent, float straight, float curved)
{
    return saturate(straight * x + curved * fast_power(x, exponent));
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
