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
DEVICE void apply_mmr_piece(DeviceAddress piece, const Pixel *pixels, Pixel (&results)[Count])
{
    const Floats4 bounds = load_floats(piece);
    const Words2 head = load<Words2>(piece + sizeof(bounds));
    float sums[Count];
    UNROLL
    for (int term = 0; term < 7; term++) {
        const Floats4 weights = load_floats(piece + (2 + term) * sizeof(weights));
        UNROLL
        for (int i = 0; i < Count; i++) {
            const float x = mmr_term(pixels[i], term);
            const float factor = weights.value[0] + x * (weights.value[1] + x * weights.value[2]);
            sums[i] = (term ? sums[i] : as_float(head.word[0])) + x * factor;
        }
    }
    UNROLL
    for (uint32_t component = 0; component < 3; component++) {
        if (component != head.word[1])
            continue;
        UNROLL
        for (int i = 0; i < Count; i++) {
            const float x = pixels[i].value[component];
            if (x >= bounds.value[0] && x < bounds.value[1])
                results[i].value[component] = smaller(larger(sums[i], bounds.value[2]), bounds.value[3]);
        }
    }
}

template <int Count>
DEVICE void reshape_some(const ColourOp &op, Pixel *pixels)
{
    constexpr uint32_t curve_bytes = (RESHAPE_INTERVALS + 1) * sizeof(Words2);
    /* A code that is a pivot must start the next piece, whichever way it was rounded. */
    constexpr float intervals = RESHAPE_INTERVALS + 0.001F;
    Pixel results[Count] = {};
    UNROLL
    for (int component = 0; component < 3; component++) {
        if (component > 0 && op.values[0] < 3)
            break;
        const int start = op.count * sizeof(MmrPiece) + component * curve_bytes;
        UNROLL
        for (int i = 0; i < Count; i++)
            results[i].value[component] = even_curve(op, start, intervals, pixels[i].value[component]);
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
