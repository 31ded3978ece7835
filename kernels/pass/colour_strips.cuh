/* The walk down a strip, from samples to the output. STRIP_OPS may name one of the lists in colour_strips.h. */
#pragma once

#define CHROMA_SHIFT_X 1
#define CHROMA_SHIFT_Y 1
#define COLOUR_EVERY_OP 1
#define COLOUR_GRADES 0
#include "colour_strips.h"

#include "colour_ops.cuh"
#include "colour_sites.cuh"
#include "fill.cuh"

/* A thread's own samples of a chroma row, and the next, less their zeros. */
typedef float ChromaSamples[2][chroma_columns + 1];

/* What those add to the three components that `enter` gives. */
struct ChromaShares {
    Pixel at[chroma_columns + 1];
};

DEVICE ChromaShares shares_of(const ColourParams &params, const ChromaSamples &samples)
{
    ChromaShares shares;
    UNROLL
    for (int i = 0; i < 3 * (chroma_columns + 1); i++) {
        const float *weights = params.enter + 4 * (i % 3);
        shares.at[i / 3].value[i % 3] = weights[3] + weights[1] * samples[0][i / 3] + weights[2] * samples[1][i / 3];
    }
    return shares;
}

/* What a thread keeps from one pair of rows to the next. */
struct Walk {
    ChromaShares own;   /* of the pair's row of chroma */
    ChromaShares upper; /* interpolated for the first of the pair */
};

/* Moves on to the pair of rows that has `next` for its chroma. Returns the shares of the last row that it leaves. */
DEVICE ChromaShares step_down(const ColourParams &params, Walk &walk, const ChromaShares &next)
{
    ChromaShares lower;
    UNROLL
    for (int i = 0; i < 3 * (chroma_columns + 1); i++) {
        const float own = walk.own.at[i / 3].value[i % 3];
        const float rise = next.at[i / 3].value[i % 3] - own;
        lower.at[i / 3].value[i % 3] = own + rise * params.neighbour_y[1];
        walk.upper.at[i / 3].value[i % 3] = next.at[i / 3].value[i % 3] - rise * params.neighbour_y[0];
    }
    walk.own = next;
    return lower;
}

DEVICE Pixel entered(const ColourParams &params, float luma, const Pixel &share)
{
    return saturated({{share.value[0] + luma * params.enter[0], share.value[1] + luma * params.enter[4],
                       share.value[2] + luma * params.enter[8]}});
}

DEVICE void enter_row(const ColourParams &params, const float *luma, const ChromaShares &shares, Pixel *sites)
{
    UNROLL
    for (int i = 0; i < columns; i++) {
        Pixel share = shares.at[i / 2];
        UNROLL
        for (int component = 0; component < 3 * (i % 2); component++)
            share.value[component] +=
                (shares.at[i / 2 + 1].value[component] - share.value[component]) * params.neighbour_x[1];
        sites[i] = entered(params, luma[i], share);
    }
}

DEVICE void enter_sites(const ColourParams &params, const float (&luma)[luma_sites], const ChromaShares &next,
                        Walk &walk, Sites &sites)
{
    enter_row(params, luma, walk.upper, sites);
    UNROLL
    for (int i = 0; i < chroma_columns; i++)
        sites[first_chroma_site + i] =
            entered(params, block_mean(i, [&](int site) { return luma[site]; }), walk.own.at[i]);
    enter_row(params, luma + columns, step_down(params, walk, next), sites + columns);
}

template <int... Kinds>
DEVICE void apply_list(const ColourOp *op, Sites &sites)
{
    (apply_op<true>(Kinds, *op++, sites), ...);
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
        codes[i] = quantise(params.quantiser, affine(params.leave + 4 * component, sites[i]),
                            CUVF_BAYER_(i, row) << Rounding<Bytes>::bayer_shift & dithers, corner);
}

template <int Bytes>
DEVICE void write_sites(const ColourParams &params, int x, int line, const Sites &sites)
{
    const Quantiser &quantiser = params.quantiser;
    const int shift = quantiser.shift;
    const uint32_t luma_corner = column_term<Bytes>(quantiser, x) ^ row_term<Bytes>(quantiser, rows * line);
    UNROLL
    for (int row = 0; row < rows; row++) {
        Rounded codes[columns];
        leave_row<Bytes>(params, 0, sites + row * columns, luma_corner, row, codes);
        store_run(indexed(row_address(params.out[0], rows * line + row), x, Bytes), pack_codes<Bytes>(codes, shift));
    }
    const uint32_t chroma_corner = column_term<Bytes>(quantiser, x / 2) ^ row_term<Bytes>(quantiser, line);
    Rounded u[chroma_columns];
    Rounded v[chroma_columns];
    leave_row<Bytes>(params, 1, sites + first_chroma_site, chroma_corner, 0, u);
    leave_row<Bytes>(params, 2, sites + first_chroma_site, chroma_corner, 0, v);
    if (params.out_packing == PACKING_SEMI_PLANAR) {
        store_run(indexed(row_address(params.out[1], line), x, Bytes),
                  pack_codes<Bytes, 4>({u[0], v[0], u[1], v[1]}, shift));
    } else {
        store_run(indexed(row_address(params.out[1], line), x / 2, Bytes), pack_codes<Bytes>(u, shift));
        store_run(indexed(row_address(params.out[2], line), x / 2, Bytes), pack_codes<Bytes>(v, shift));
    }
}

DEVICE Walk start_walk(const ColourParams &params, const ChromaSamples &above, const ChromaSamples &first)
{
    Walk walk = {shares_of(params, above), {}};
    step_down(params, walk, shares_of(params, first));
    return walk;
}

/* Does the pair of rows of chroma row `line`, given the chroma of the next. */
DEVICE void colour_rows(const ColourParams &params, int x, int line, const float (&luma)[luma_sites],
                        const ChromaSamples &next, Walk &walk)
{
        Sites sites;
        enter_sites(params, luma, shares_of(params, next), walk, sites);
#ifdef STRIP_OPS
        apply_list<STRIP_OPS>(params.ops, sites);
#else
        apply_ops(params, sites);
#endif
        if (params.quantiser.bytes == 1)
            write_sites<1>(params, x, line, sites);
        else
            write_sites<2>(params, x, line, sites);
}

DEVICE bool paints_border(const ColourParams &params)
{
    if (block_y() < params.picture_block_rows)
        return false;
    fill_block(params.border, (block_y() - params.picture_block_rows) * grid_width() + block_x());
    return true;
}
