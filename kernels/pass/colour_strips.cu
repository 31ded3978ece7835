/* Variants: STRIP_OPS is one of the lists in colour_strips.h. Without it, any list but for grades is run. */
#include "colour_strips.cuh"

DEVICE void prefetch([[maybe_unused]] DeviceAddress address)
{
#ifndef CUVF_EMULATED
#if PF == 1
    asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
#elif PF == 2
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
#endif
}

template <int Bytes, int Count>
DEVICE float centred(const ColourParams &params, int component, const Run<Bytes, Count> &run, int index)
{
    return raised_sample(run, index, params.in_mask) - (whole_origin + params.zero[component]);
}

template <int Bytes, bool Paired>
DEVICE void read_chroma(const ColourParams &params, int x, int line, ChromaSamples &samples)
{
    constexpr int lanes = Paired ? 2 : 1;
    const int next = smaller(x + columns, params.width - 2);
    UNROLL
    for (int plane = 0; plane < 2 / lanes; plane++) {
        const DeviceAddress row = row_address(params.in[1 + plane], line);
        const auto own = load_run<Bytes, lanes * chroma_columns>(indexed(row, x / 2, lanes * Bytes));
        const auto beyond = load_run<Bytes, lanes>(indexed(row, next / 2, lanes * Bytes));
        prefetch(indexed(row_address(params.in[1 + plane], smaller(line + 1, params.chroma_height - 1)), x / 2, lanes * Bytes));
        UNROLL
        for (int lane = 0; lane < lanes; lane++) {
            UNROLL
            for (int i = 0; i < chroma_columns; i++)
                samples[plane + lane][i] = centred(params, 1 + plane + lane, own, i * lanes + lane);
            samples[plane + lane][chroma_columns] = centred(params, 1 + plane + lane, beyond, lane);
        }
    }
}

template <int Bytes>
DEVICE void read_luma(const ColourParams &params, int x, int line, float (&samples)[luma_sites])
{
    UNROLL
    for (int row = 0; row < rows; row++) {
        const auto run = load_run<Bytes, columns>(indexed(row_address(params.in[0], rows * line + row), x, Bytes));
        prefetch(indexed(row_address(params.in[0], smaller(rows * (line + 1) + row, params.height - 1)), x, Bytes));
        UNROLL
        for (int i = 0; i < columns; i++)
            samples[row * columns + i] = centred(params, 0, run, i);
    }
}

template <int Value>
struct Constant {
    static constexpr int value = Value;
};

/* Calls read(bytes, paired) with constants. One branch then leads to all of its loads, which wait together. */
template <typename Read>
DEVICE void with_input_format(const ColourParams &params, Read read)
{
    const bool paired = params.in_packing == PACKING_SEMI_PLANAR;
    if (params.in_bytes == 2 && paired)
        read(Constant<2>{}, Constant<true>{});
    else if (params.in_bytes == 2)
        read(Constant<2>{}, Constant<false>{});
    else if (paired)
        read(Constant<1>{}, Constant<true>{});
    else
        read(Constant<1>{}, Constant<false>{});
}

#ifndef BLOCKS
#define BLOCKS 5
#endif
KERNEL(KERNEL_NAME, StripParams, block_threads, BLOCKS)
{
    const ColourParams &colour = params.colour;
    if (paints_border(colour))
        return;
    const int x = (block_x() * COLOUR_THREADS_X + thread_x()) * columns;
    const int top = (block_y() * COLOUR_THREADS_Y + thread_y()) * params.strip_rows;
    if (x >= colour.width || top >= colour.chroma_height)
        return;

    ChromaSamples above;
    ChromaSamples chroma;
    with_input_format(colour, [&](auto bytes, auto paired) {
        read_chroma<bytes.value, paired.value>(colour, x, larger(top - 1, 0), above);
        read_chroma<bytes.value, paired.value>(colour, x, top, chroma);
        prefetch(indexed(row_address(colour.in[0], rows * top), x, bytes.value));
        prefetch(indexed(row_address(colour.in[0], rows * top + 1), x, bytes.value));
    });
    Walk walk = start_walk(colour, above, chroma);

    const int bottom = smaller(top + params.strip_rows, colour.chroma_height);
    UNROLL_BY(1)
    for (int line = top; line < bottom; line++) {
        float luma[luma_sites];
        with_input_format(colour, [&](auto bytes, auto paired) {
            read_luma<bytes.value>(colour, x, line, luma);
            read_chroma<bytes.value, paired.value>(colour, x, smaller(line + 1, colour.chroma_height - 1), chroma);
        });
        colour_rows(colour, x, line, luma, chroma, walk);
    }
}
