/* A Block's codes as numbers, and its pixels as R'G'B'. */
#pragma once

#include "block.cuh"

struct Pixel {
    float value[3];
};

template <int Bytes, int Count>
DEVICE float raised(const KeyParams &params, const Run<Bytes, Count> &run, int i)
{
    const uint32_t selector = Bytes == 1 ? 0x7440 + i % 4 : 0x7410 + 0x22 * (i % 2);
    /* The shift is below 16. Not knowing that, the compiler keeps this in a register, and the selector an immediate. */
    const uint32_t high = whole_origin_bits | (params.in_shift & ~15);
    return as_float(pick_bytes(run.word[i * Bytes / 4], high, selector));
}

/* From -1 to chroma_columns. */
template <int Bytes>
DEVICE float raised(const KeyParams &params, const Line<Bytes> &line, int i)
{
    if (i < 0 || i == chroma_columns)
        return as_float((i < 0 ? line.before : line.after) | whole_origin_bits);
    return raised(params, line.own, i);
}

template <typename Codes>
DEVICE float code(const KeyParams &params, const Codes &codes, int i)
{
    return raised(params, codes, i) - whole_origin;
}

DEVICE float affine(const float (&row)[4], const Pixel &pixel)
{
    return row[3] + row[0] * pixel.value[0] + row[1] * pixel.value[1] + row[2] * pixel.value[2];
}

/* Subsampled chroma is handed around less this code. */
DEVICE float neutral_chroma(const KeyParams &params)
{
    return 0.5F * (params.quantiser.highest_code + 1);
}

template <int Bytes>
DEVICE float colour_difference(const KeyParams &params, const Line<Bytes> &line, int i)
{
    return raised(params, line, i) - (whole_origin + neutral_chroma(params));
}

/* Every matrix has as much luma in red as in green and blue, so that share is worked out once. */
DEVICE Pixel to_rgb(const KeyParams &params, const Pixel &codes)
{
    if constexpr (subsampled) {
        const float *first = params.enter[0];
        const float grey = first[0] * codes.value[0] + (first[3] + (first[1] + first[2]) * neutral_chroma(params));
        const auto colour = [&](const float *row) {
            return saturate(grey + row[1] * codes.value[1] + row[2] * codes.value[2]);
        };
        return {{colour(params.enter[0]), colour(params.enter[1]), colour(params.enter[2])}};
    }
    return {{saturate(affine(params.enter[0], codes)), saturate(affine(params.enter[1], codes)),
             saturate(affine(params.enter[2], codes))}};
}

/* One component of subsampled chroma, at the place of each pixel of a row. */
template <int Bytes>
DEVICE void spread_chroma(const KeyParams &params, const Line<Bytes> (&lines)[chroma_rows + 2], int row, int component,
                          Pixel (&pixels)[columns])
{
    float level[chroma_columns + 2];
    each<chroma_columns + 2>([&](int i) {
        const float rise = raised(params, lines[2 * row], i - 1) - raised(params, lines[1], i - 1);
        level[i] = colour_difference(params, lines[1], i - 1) + rise * params.neighbour_y[row];
    });
    each<columns>([&](int i) {
        const int own = i / 2 + 1;
        const float rise = level[own + i % 2] - level[own + i % 2 - 1];
        pixels[i].value[component] = level[own] + (i % 2 ? rise : -rise) * params.neighbour_x[i % 2];
    });
}

/* The block was read with a reach of CHROMA_SHIFT_X. */
template <int Bytes>
DEVICE void rgb_row(const KeyParams &params, const Block<Bytes> &block, int row, Pixel (&pixels)[columns])
{
    each<columns>([&](int i) { pixels[i].value[0] = code(params, block.first[row], i); });
    each<2>([&](int c) {
        if constexpr (subsampled)
            spread_chroma(params, block.lines[1 + c], row, 1 + c, pixels);
        else
            each<columns>([&](int i) { pixels[i].value[1 + c] = code(params, block.lines[1 + c][1 + row], i); });
    });
    each<columns>([&](int i) { pixels[i] = to_rgb(params, pixels[i]); });
}
