/* Dolby Vision's reshaping of the base layer. */
#pragma once

#include "colour_pixel.cuh"

DEVICE float mmr_term(const Pixel &pixel, int term)
{
    const float y = pixel.value[0];
    const float u = pixel.value[1];
    const float v = pixel.value[2];
    const float terms[] = {y, u, v, y * u, y * v, u * v, y * u * v};
    return terms[term];
}

template <int Count>
DEVICE void add_mmr_term(DeviceAddress piece, int term, const Pixel *pixels, float (&sums)[Count])
{
    const Floats4 weights = load_floats(piece + (2 + term) * sizeof(weights));
    UNROLL
    for (int i = 0; i < Count; i++) {
        const float x = mmr_term(pixels[i], term);
        sums[i] += x * (weights.value[0] + x * (weights.value[1] + x * weights.value[2]));
    }
}

template <int Count>
DEVICE void start_mmr_sums(DeviceAddress piece, float (&sums)[Count])
{
    const float constant = as_float(load<uint32_t>(piece + sizeof(Floats4)));
    UNROLL
    for (int i = 0; i < Count; i++)
        sums[i] = constant;
}

template <int Count>
DEVICE void apply_mmr_piece(DeviceAddress piece, const Pixel *pixels, Pixel (&results)[Count])
{
    const Floats4 bounds = load_floats(piece);
    const uint32_t replaced = load<uint32_t>(piece + sizeof(bounds) + sizeof(float));
    float sums[Count];
    start_mmr_sums(piece, sums);
    UNROLL
    for (int term = 0; term < 7; term++)
        add_mmr_term(piece, term, pixels, sums);
    UNROLL
    for (uint32_t component = 0; component < 3; component++) {
        if (component != replaced)
            continue;
        UNROLL
        for (int i = 0; i < Count; i++) {
            const float x = pixels[i].value[component];
            if (x >= bounds.value[0] && x < bounds.value[1])
                results[i].value[component] = smaller(larger(sums[i], bounds.value[2]), bounds.value[3]);
        }
    }
}

DEVICE float reshaped_by_curve(const ColourOp &op, int component, float x)
{
    constexpr uint32_t curve_bytes = (RESHAPE_INTERVALS + 1) * sizeof(Words2);
    /* A code that is a pivot must start the next piece, whichever way it was rounded. */
    constexpr float intervals = RESHAPE_INTERVALS + 0.001F;
    return even_curve(op, op.count * sizeof(MmrPiece) + component * curve_bytes, intervals, x);
}

template <int Count>
DEVICE void reshape_some(const ColourOp &op, Pixel *pixels)
{
    Pixel results[Count] = {};
    UNROLL
    for (int component = 0; component < 3; component++) {
        if (component > 0 && op.values[0] < 3)
            break;
        UNROLL
        for (int i = 0; i < Count; i++)
            results[i].value[component] = reshaped_by_curve(op, component, pixels[i].value[component]);
    }
    UNROLL_BY(1)
    for (int piece = 0; piece < op.count; piece++)
        apply_mmr_piece(op.table + piece * sizeof(MmrPiece), pixels, results);
    UNROLL
    for (int i = 0; i < Count; i++)
        pixels[i] = results[i];
}

/* In two halves, since a pixel's input, terms and results take eleven registers. */
template <int Count>
DEVICE void reshape(const ColourOp &op, Pixel (&pixels)[Count])
{
    static_assert(Count % 2 == 0);
    reshape_some<Count / 2>(op, pixels);
    reshape_some<Count / 2>(op, pixels + Count / 2);
}

/* The usual table has a curve for luma, and a piece each for all of U and all of V, which span 0..1. Those share their
 * terms. */
template <int Count>
DEVICE void reshape_usually(const ColourOp &op, Pixel (&pixels)[Count])
{
    float sums[2][Count];
    UNROLL
    for (int piece = 0; piece < 2; piece++)
        start_mmr_sums(op.table + piece * sizeof(MmrPiece), sums[piece]);
    UNROLL
    for (int i = 0; i < 2 * 7; i++)
        add_mmr_term(op.table + i % 2 * sizeof(MmrPiece), i / 2, pixels, sums[i % 2]);
    UNROLL
    for (int i = 0; i < Count; i++)
        pixels[i] = {{reshaped_by_curve(op, 0, pixels[i].value[0]), saturate(sums[0][i]), saturate(sums[1][i])}};
}
