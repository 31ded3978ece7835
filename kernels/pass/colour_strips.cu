/* Variants: see colour_strip_lists.cuh. */
#include "colour_strips.cuh"

/* Samples as they were loaded, a turn before they are used. */
struct LumaWords {
    uint32_t rows[COLOUR_ROWS][2];
};
struct ChromaWords {
    uint32_t own[2], beyond[2];
};

template <int Bytes, int Count>
DEVICE void load_words(const SampleGrid &grid, int index, int row, uint32_t *words)
{
    const auto run = load_run<Bytes, Count>(sample_address<Bytes>(grid, index, row));
    UNROLL
    for (int i = 0; i < run.words; i++)
        words[i] = run.word[i];
}

template <int Bytes>
DEVICE float centred(const ColourParams &params, int component, const uint32_t *words, int index)
{
    const Run<Bytes, 4 / Bytes> run = {{words[index * Bytes / 4]}};
    return raised_sample(run, index % (4 / Bytes), params.in_mask) - (whole_origin + params.zero[component]);
}

template <int Bytes, bool Paired>
DEVICE void load_chroma(const ColourParams &params, int x, int line, ChromaWords &words)
{
    constexpr int lanes = Paired ? 2 : 1;
    const int next = smaller(x + columns, params.width - 2);
    UNROLL
    for (int plane = 0; plane < 2 / lanes; plane++) {
        load_words<Bytes, lanes * chroma_columns>(params.in[1 + plane], (x >> 1) * lanes, line, words.own + plane);
        load_words<Bytes, lanes>(params.in[1 + plane], (next >> 1) * lanes, line, words.beyond + plane);
    }
}

template <int Bytes, bool Paired>
DEVICE void unpack_chroma(const ColourParams &params, const ChromaWords &words, ChromaSamples &samples)
{
    UNROLL
    for (int lane = 0; lane < 2; lane++) {
        const int plane = Paired ? 0 : lane;
        UNROLL
        for (int i = 0; i < chroma_columns; i++)
            samples[lane][i] = centred<Bytes>(params, 1 + lane, words.own + plane, Paired ? 2 * i + lane : i);
        samples[lane][chroma_columns] = centred<Bytes>(params, 1 + lane, words.beyond + plane, Paired ? lane : 0);
    }
}

/* Loads what the pair of rows of chroma row `line` needs: its luma, and the next row's chroma. */
template <int Bytes, bool Paired>
DEVICE void load_turn(const ColourParams &params, int x, int line, LumaWords &luma, ChromaWords &chroma)
{
    UNROLL
    for (int row = 0; row < rows; row++)
        load_words<Bytes, columns>(params.in[0], x, rows * line + row, luma.rows[row]);
    load_chroma<Bytes, Paired>(params, x, smaller(line + 1, params.chroma_height - 1), chroma);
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

DEVICE int strip_top(const StripParams &strips, int strip)
{
    const int above = smaller(strip, strips.first_short_block_row * COLOUR_THREADS_Y);
    return above * strips.rows + (strip - above) * SHORT_STRIP_ROWS;
}

KERNEL(KERNEL_NAME, StripParams, block_threads, STRIP_BLOCKS(list[0]))
{
    const ColourParams &colour = params.colour;
    if (paints_border(colour))
        return;
    const int strip = block_y() * COLOUR_THREADS_Y + thread_y();
    const int wanted_x = (block_x() * COLOUR_THREADS_X + thread_x()) * columns;
    const int x = smaller(wanted_x, colour.width - columns);
    const int top = smaller(strip_top(params, strip), colour.chroma_height - 1);
    const int last = smaller(strip_top(params, strip + 1), colour.chroma_height) - 1;

    /* The first samples are on their way while the block fetches its curve. */
    ChromaWords above = {};
    ChromaWords first = {};
    LumaWords luma_words = {};
    ChromaWords chroma_words = {};
    with_input_format(colour, [&](auto bytes, auto paired) {
        load_chroma<bytes.value, paired.value>(colour, x, larger(top - 1, 0), above);
        load_chroma<bytes.value, paired.value>(colour, x, top, first);
        load_turn<bytes.value, paired.value>(colour, x, top, luma_words, chroma_words);
    });
    if constexpr (!gives_luma) {
        hold_curve(colour);
        barrier();
    }
    if (wanted_x >= colour.width || strip_top(params, strip) >= colour.chroma_height)
        return;

    Walk walk;
    ChromaSamples chroma;
    with_input_format(colour, [&](auto bytes, auto paired) {
        unpack_chroma<bytes.value, paired.value>(colour, above, walk.own);
        unpack_chroma<bytes.value, paired.value>(colour, first, chroma);
    });
    start_walk(colour, x, chroma, walk);

    UNROLL_BY(1)
    for (int line = top; line <= last; line++) {
        float luma[luma_sites];
        with_input_format(colour, [&](auto bytes, auto paired) {
            UNROLL
            for (int i = 0; i < luma_sites; i++)
                luma[i] =
                    luma_weight(colour) * centred<bytes.value>(colour, 0, luma_words.rows[i / columns], i % columns);
            unpack_chroma<bytes.value, paired.value>(colour, chroma_words, chroma);
            load_turn<bytes.value, paired.value>(colour, x, smaller(line + 1, last), luma_words, chroma_words);
        });
        colour_rows(params, x, line, luma, chroma, walk);
    }
}
