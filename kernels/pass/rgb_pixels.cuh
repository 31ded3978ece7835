/* Reading and writing a thread's pixels, whatever their layout. */
#pragma once

#include "kernels/lib/samples.cuh"
#include "rgb.h"

static constexpr int columns = RGB_COLUMNS;

/* Four samples for each pixel, side by side. */
template <int Bytes>
using PixelRun = Run<Bytes, 4 * columns>;

template <int Bytes>
DEVICE uint32_t pixel_sample(const Pixels &pixels, const PixelRun<Bytes> &run, int column, int component)
{
    if constexpr (Bytes == 1)
        return pick_bytes(run.word[column], 0, 0x4440 + (component + pixels.leading) % 4);
    return run_sample(run, 4 * column + component, pixels.mask);
}

DEVICE DeviceAddress packed_row(const Pixels &pixels, int y)
{
    return row_address(pixels.components[0], y) - pixels.leading;
}

/* A piece that lies wholly past the row's end is replaced by the last one. */
template <int Bytes, int Samples>
DEVICE PixelRun<Bytes> load_packed(const Pixels &pixels, int x, int y)
{
    constexpr int piece = RGB_PIECE(Samples, Bytes);
    constexpr int words = piece / 4;
    const int last = (pixels.width * Samples * Bytes - 1) & -piece;
    PixelRun<Bytes> run = {};
    UNROLL
    for (int part = 0; part < Samples * Bytes / words; part++) {
        const uint32_t offset = smaller(x * Samples * Bytes + part * piece, last);
        const Run<1, piece> loaded = load_run<1, piece>(packed_row(pixels, y) + offset);
        UNROLL
        for (int i = 0; i < words; i++)
            run.word[part * words + i] = loaded.word[i];
    }
    return run;
}

template <int Bytes>
DEVICE PixelRun<Bytes> spread_threes(const PixelRun<Bytes> &threes)
{
    PixelRun<Bytes> run;
    UNROLL
    for (int i = 0; i < run.words; i++) {
        const int byte = i / Bytes * 3 * Bytes + i % Bytes * 4;
        run.word[i] = funnel_shift(threes.word[byte / 4], threes.word[byte / 4 + 1], 8 * byte);
    }
    return run;
}

template <int Bytes>
DEVICE PixelRun<Bytes> interleave(const Run<Bytes, columns> (&planes)[4])
{
    PixelRun<Bytes> run;
    UNROLL
    for (int i = 0; i < columns; i++) {
        const uint32_t halves = i % 2 ? 0x7632 : 0x5410;
        if constexpr (Bytes == 1) {
            const uint32_t bytes = i / 2 ? 0x7362 : 0x5140;
            run.word[i] = pick_bytes(pick_bytes(planes[0].word[0], planes[1].word[0], bytes),
                                     pick_bytes(planes[2].word[0], planes[3].word[0], bytes), halves);
        } else {
            run.word[2 * i] = pick_bytes(planes[0].word[i / 2], planes[1].word[i / 2], halves);
            run.word[2 * i + 1] = pick_bytes(planes[2].word[i / 2], planes[3].word[i / 2], halves);
        }
    }
    return run;
}

/* Reads line i from row_of(i), at an `x` inside the picture. The first and last `Margin` lines need no alpha. */
template <int Bytes, int Margin, int Lines, typename Row>
DEVICE void read_pixels(const Pixels &pixels, int x, Row row_of, PixelRun<Bytes> (&runs)[Lines])
{
    if (pixels.samples == 4) {
        UNROLL
        for (int line = 0; line < Lines; line++)
            runs[line] = load_packed<Bytes, 4>(pixels, x, row_of(line));
    } else if (pixels.samples == 3) {
        UNROLL
        for (int line = 0; line < Lines; line++)
            runs[line] = load_packed<Bytes, 3>(pixels, x, row_of(line));
        UNROLL
        for (int line = 0; line < Lines; line++)
            runs[line] = spread_threes<Bytes>(runs[line]);
    } else {
        Run<Bytes, columns> planes[Lines][4] = {};
        UNROLL
        for (int i = 0; i < 4 * Lines; i++) {
            const SampleGrid &grid = pixels.components[i % 4];
            const int line = i / 4;
            if (i % 4 < 3 || (line >= Margin && line < Lines - Margin && grid.address))
                planes[line][i % 4] = load_run<Bytes, columns>(row_address(grid, row_of(line)) + x * Bytes);
        }
        UNROLL
        for (int line = 0; line < Lines; line++)
            runs[line] = interleave<Bytes>(planes[line]);
    }
}

/* The dither's terms, for a size of sample that is known only when the kernel runs. */
DEVICE uint32_t any_column_term(const Quantiser &quantiser, int x)
{
    return column_term<2>(quantiser, x) << (quantiser.bytes == 1);
}

DEVICE uint32_t any_row_term(const Quantiser &quantiser, int y)
{
    return either(quantiser.bytes == 1, row_term<2>(quantiser, y), row_term<1>(quantiser, y));
}

typedef Rounded PixelCodes[4][columns]; /* by component */

template <int Bytes, int Samples>
DEVICE void store_packed(const Pixels &pixels, int x, int y, const PixelCodes &codes)
{
    constexpr int per_piece = RGB_PIECE(Samples, Bytes) / Bytes;
    UNROLL
    for (int first = 0; first < Samples * columns; first += per_piece) {
        Rounded piece[per_piece];
        UNROLL
        for (int i = 0; i < per_piece; i++)
            piece[i] = codes[(first + i) % Samples][(first + i) / Samples];
        Run<Bytes, per_piece> run = pack_codes<Bytes>(piece, pixels.quantiser.shift);
        if constexpr (Bytes == 1 && Samples == 4) {
            UNROLL
            for (int i = 0; i < columns; i++)
                run.word[i] =
                    pick_bytes(pick_bytes(codes[0][i].bits, codes[1][i].bits, 0x51),
                               pick_bytes(codes[2][i].bits, codes[3][i].bits, 0x51), pixels.leading ? 0x4105 : 0x5410);
        }
        store_run(packed_row(pixels, y) + (x * Samples + first) * Bytes, run);
    }
}

template <int Bytes>
DEVICE void store_pixels(const Pixels &pixels, int x, int y, const PixelCodes &codes)
{
    const bool whole = x + columns <= pixels.width;
    if (whole && pixels.samples == 4) {
        store_packed<Bytes, 4>(pixels, x, y, codes);
    } else if (whole && pixels.samples == 3) {
        store_packed<Bytes, 3>(pixels, x, y, codes);
    } else {
        UNROLL
        for (int k = 0; k < 4; k++) {
            const SampleGrid &grid = pixels.components[k];
            if (k < 3 || grid.address)
                store_samples(indexed(row_address(grid, y), x, grid.step), grid.step, true, pixels.width - x,
                              pack_codes<Bytes>(codes[k], pixels.quantiser.shift));
        }
    }
}

/* `x` and `y` are inside the picture. */
DEVICE void write_pixels(const Pixels &pixels, int x, int y, const PixelCodes &codes)
{
    if (pixels.quantiser.bytes == 1)
        store_pixels<1>(pixels, x, y, codes);
    else
        store_pixels<2>(pixels, x, y, codes);
}
