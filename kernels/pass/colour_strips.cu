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

/* Reshaping needs more registers. */
KERNEL(KERNEL_NAME, ColourParams, block_threads, enters_codes ? 4 : 5)
{
    if (paints_border(params))
        return;
    if constexpr (!gives_luma) {
        hold_curve(params);
        barrier();
    }
    const int x = (block_x() * COLOUR_THREADS_X + thread_x()) * columns;
    const int top = (block_y() * COLOUR_THREADS_Y + thread_y()) * STRIP_ROWS;
    if (x >= params.width || top >= params.chroma_height)
        return;

    Walk walk;
    ChromaSamples chroma;
    LumaWords luma_words = {};
    ChromaWords chroma_words = {};
    with_input_format(params, [&](auto bytes, auto paired) {
        ChromaWords above;
        ChromaWords first;
        load_chroma<bytes.value, paired.value>(params, x, larger(top - 1, 0), above);
        load_chroma<bytes.value, paired.value>(params, x, top, first);
        load_turn<bytes.value, paired.value>(params, x, top, luma_words, chroma_words);
        unpack_chroma<bytes.value, paired.value>(params, above, walk.own);
        unpack_chroma<bytes.value, paired.value>(params, first, chroma);
    });
    start_walk(params, x, chroma, walk);

    const int last = smaller(top + STRIP_ROWS, params.chroma_height) - 1;
    UNROLL_BY(1)
    for (int line = top; line <= last; line++) {
        float luma[luma_sites];
        with_input_format(params, [&](auto bytes, auto paired) {
            UNROLL
            for (int i = 0; i < luma_sites; i++)
                luma[i] = centred<bytes.value>(params, 0, luma_words.rows[i / columns], i % columns);
            unpack_chroma<bytes.value, paired.value>(params, chroma_words, chroma);
            load_turn<bytes.value, paired.value>(params, x, smaller(line + 1, last), luma_words, chroma_words);
        });
        colour_rows(params, x, line, luma, chroma, walk);
    }
}
