/* The walk down a strip, from samples to the output. */
#pragma once

#include "colour_strip_lists.cuh"
#include "fill.cuh"

/* The pitch is positive, which saves arithmetic. */
template <int Bytes>
DEVICE DeviceAddress sample_address(const SampleGrid &grid, int index, int row)
{
    return indexed(indexed(grid.address, index, Bytes), row, grid.pitch);
}

/* A thread's own samples of a chroma row, and the next, less their zeros. */
typedef float ChromaSamples[2][chroma_columns + 1];

/* What a thread keeps from one pair of rows to the next. */
struct Walk {
    ChromaSamples own;                   /* the pair's */
    ChromaSamples upper;                 /* interpolated for the first of the pair */
    uint32_t luma_dither, chroma_dither; /* row_term() of row 0, with the column_term() of the first sample */
};

/* Moves on to the pair of rows that has `next` for its chroma. Gives the chroma of the last row that it leaves. */
DEVICE void step_down(const ColourParams &params, Walk &walk, const ChromaSamples &next, ChromaSamples &lower)
{
    UNROLL
    for (int lane = 0; lane < 2; lane++) {
        UNROLL
        for (int i = 0; i <= chroma_columns; i++) {
            const float rise = next[lane][i] - walk.own[lane][i];
            lower[lane][i] = walk.own[lane][i] + rise * params.neighbour_y[1];
            walk.upper[lane][i] = next[lane][i] - rise * params.neighbour_y[0];
            walk.own[lane][i] = next[lane][i];
        }
    }
}

/* Luma comes with this weight already, so that its reader can fold it into another. */
DEVICE float luma_weight(const ColourParams &params)
{
    return enters_codes ? 1 : params.enter[0];
}

DEVICE Pixel entered(const float *map, float luma, float blue, float red)
{
    if constexpr (enters_codes)
        return saturated({{map[3] + map[0] * luma, map[7] + map[5] * blue, map[11] + map[10] * red}});
    return saturated({{luma + map[2] * red, luma + map[5] * blue + map[6] * red, luma + map[9] * blue}});
}

DEVICE void enter_row(const StripParams &params, const float *luma, const ChromaSamples &chroma, Pixel *sites)
{
    UNROLL
    for (int i = 0; i < columns; i++) {
        const auto at = [&](const float *row) {
            return i % 2 ? row[i / 2] + row[i / 2 + 1] * params.next_share : row[i / 2];
        };
        sites[i] = entered(i % 2 ? params.odd_enter : params.colour.enter, luma[i], at(chroma[0]), at(chroma[1]));
    }
}

DEVICE void enter_sites(const StripParams &params, const float (&luma)[luma_sites], const ChromaSamples &next,
                        Walk &walk, Sites &sites)
{
    enter_row(params, luma, walk.upper, sites);
    UNROLL
    for (int i = 0; i < chroma_columns; i++)
        sites[first_chroma_site + i] = entered(params.colour.enter, block_mean(i, [&](int site) { return luma[site]; }),
                                               walk.own[0][i], walk.own[1][i]);
    ChromaSamples lower;
    step_down(params.colour, walk, next, lower);
    enter_row(params, luma + columns, lower, sites + columns);
}

DEVICE float left(const ColourParams &params, int component, const Pixel &site)
{
    const float *row = params.leave + 4 * component;
    return gives_luma && !component ? row[3] + row[0] * site.value[0] : affine(row, site);
}

/* The codes of one component in a row of a block of samples. The dither's matrix is an exclusive or of a term for each
 * bit of x and y, so within an aligned block it differs by constants from the `corner`'s. */
template <int Bytes, int Count>
DEVICE void leave_row(const ColourParams &params, int component, const Pixel *sites, uint32_t corner, int row,
                      Rounded (&codes)[Count])
{
    const uint32_t dithers = -params.quantiser.dither;
    UNROLL
    for (int i = 0; i < Count; i++)
        codes[i] = quantise(params.quantiser, left(params, component, sites[i]),
                            CUVF_BAYER_(i, row) << Rounding<Bytes>::bayer_shift & dithers, corner);
}

/* From a term of row 0 to that of row y. */
template <int Bytes>
DEVICE uint32_t dither_below(const Quantiser &quantiser, uint32_t term, int y)
{
    constexpr int shift = Rounding<Bytes>::bayer_shift;
    const uint32_t bayer = pick_bytes(BAYER_BYTES(0, 0, 0, 1) << shift, BAYER_BYTES(0, 4, 0, 1) << shift, y & 7);
    return term ^ (bayer & quantiser.dither * 0xFF);
}

template <int Bytes>
DEVICE void write_sites(const ColourParams &params, const Walk &walk, int x, int line, const Sites &sites)
{
    const Quantiser &quantiser = params.quantiser;
    const int shift = quantiser.shift;
    const uint32_t luma_corner = dither_below<Bytes>(quantiser, walk.luma_dither, rows * line);
    UNROLL
    for (int row = 0; row < rows; row++) {
        Rounded codes[columns];
        leave_row<Bytes>(params, 0, sites + row * columns, luma_corner, row, codes);
        store_run(sample_address<Bytes>(params.out[0], x, rows * line + row), pack_codes<Bytes>(codes, shift));
    }
    const uint32_t chroma_corner = dither_below<Bytes>(quantiser, walk.chroma_dither, line);
    Rounded u[chroma_columns];
    Rounded v[chroma_columns];
    leave_row<Bytes>(params, 1, sites + first_chroma_site, chroma_corner, 0, u);
    leave_row<Bytes>(params, 2, sites + first_chroma_site, chroma_corner, 0, v);
    if (params.out_packing == PACKING_SEMI_PLANAR) {
        Rounded pairs[columns];
        UNROLL
        for (int i = 0; i < columns; i++)
            pairs[i] = i % 2 ? v[i / 2] : u[i / 2];
        store_run(sample_address<Bytes>(params.out[1], x, line), pack_codes<Bytes>(pairs, shift));
    } else {
        store_run(sample_address<Bytes>(params.out[1], x >> 1, line), pack_codes<Bytes>(u, shift));
        store_run(sample_address<Bytes>(params.out[2], x >> 1, line), pack_codes<Bytes>(v, shift));
    }
}

DEVICE uint32_t dither_at_top(const Quantiser &quantiser, int x)
{
    return either(quantiser.bytes == 2, column_term<1>(quantiser, x) ^ row_term<1>(quantiser, 0),
                  column_term<2>(quantiser, x) ^ row_term<2>(quantiser, 0));
}

/* `walk.own` has the chroma above the strip. */
DEVICE void start_walk(const ColourParams &params, int x, const ChromaSamples &first, Walk &walk)
{
    ChromaSamples unused;
    step_down(params, walk, first, unused);
    walk.luma_dither = dither_at_top(params.quantiser, x);
    walk.chroma_dither = dither_at_top(params.quantiser, x >> 1);
}

/* Does the pair of rows of chroma row `line`, given the chroma of the next. */
DEVICE void colour_rows(const StripParams &strips, int x, int line, const float (&luma)[luma_sites],
                        const ChromaSamples &next, Walk &walk)
{
    const ColourParams &params = strips.colour;
    Sites sites;
    enter_sites(strips, luma, next, walk, sites);
    apply_list(params, sites);
    if (params.quantiser.bytes == 1)
        write_sites<1>(params, walk, x, line, sites);
    else
        write_sites<2>(params, walk, x, line, sites);
}

DEVICE bool paints_border(const ColourParams &params)
{
    if (block_y() < params.picture_block_rows)
        return false;
    fill_block(params.border, (block_y() - params.picture_block_rows) * grid_width() + block_x());
    return true;
}
