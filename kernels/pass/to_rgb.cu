/* Variants: CHROMA_SHIFT_Y is 1 for 4:2:0, or 0 for 4:2:2. */
#include "rgb_pixels.cuh"

static constexpr int rows = TO_RGB_ROWS;

/* For each row, the thread's stored luma and alpha, and its two pairs of chroma filtered down. */
struct Block {
    float luma[rows][columns];
    float chroma[rows][columns];
    Run<2, columns> alpha[rows];
};

/* Loads two words for each line, which hold the two pairs from `site` on. */
template <int Bytes, int Lines>
DEVICE void load_chroma(const ToRgbParams &params, uint32_t site, int first_row, Words2 (&words)[Lines])
{
    const auto row_of = [&](int plane, int line) {
        const int y = clamp(first_row + line, 0, params.chroma_height - 1);
        return row_address(params.chroma[plane], y);
    };
    if (params.chroma[1].address) {
        UNROLL
        for (int i = 0; i < 2 * Lines; i++)
            words[i / 2].word[i % 2] = load_unsigned<2 * Bytes>(row_of(i % 2, i / 2) + site * Bytes);
    } else {
        UNROLL
        for (int line = 0; line < Lines; line++) {
            const Run<Bytes, columns> run = load_run<Bytes, columns>(row_of(0, line) + 2 * site * Bytes);
            words[line] = {{run.word[0], run.word[Bytes - 1]}};
        }
    }
}

/* Picks the first (0) or second (1) of those pairs into the low bytes. */
template <int Bytes>
DEVICE uint32_t pair_selector(bool planar, int pair)
{
    if constexpr (Bytes == 1)
        return planar ? 0x40 + 0x11 * pair : 0x10 + 0x22 * pair;
    return planar ? 0x5410 + 0x2222 * pair : 0x3210 + 0x4444 * pair;
}

template <int Bytes, int Taps>
DEVICE void read_block(const ToRgbParams &params, int x, int top, Block &block)
{
    constexpr int reach = CHROMA_SHIFT_Y ? Taps / 2 : 0;
    constexpr int lines = (rows >> CHROMA_SHIFT_Y) + 2 * reach;
    const uint32_t left = clamp(x, 0, params.out.width - 1) & -columns;
    const auto load_row = [&](const SampleGrid &grid, int row) {
        return load_run<Bytes, columns>(row_address(grid, smaller(top + row, params.out.height - 1)) + left * Bytes);
    };
    Run<Bytes, columns> luma[rows];
    UNROLL
    for (int row = 0; row < rows; row++)
        luma[row] = load_row(params.luma, row);
    Words2 words[lines];
    load_chroma<Bytes>(params, left / 2, (top >> CHROMA_SHIFT_Y) - reach, words);
    if (params.alpha.address) {
        UNROLL
        for (int row = 0; row < rows; row++) {
            const Run<Bytes, columns> run = load_row(params.alpha, row);
            UNROLL
            for (int i = 0; i < 2; i++)
                block.alpha[row].word[i] =
                    Bytes == 1 ? pick_bytes(run.word[0], 0, 0x4140 + 0x202 * i) : run.word[i % Bytes] & params.mask;
        }
    }

    /* Sites outside the picture repeat the edge's pair. */
    uint32_t selectors[2];
    UNROLL
    for (int i = 0; i < 2; i++)
        selectors[i] =
            pair_selector<Bytes>(params.chroma[1].address, clamp((x >> 1) + i, 0, params.chroma_width - 1) - left / 2);
    Run<Bytes, columns> chroma[lines];
    UNROLL
    for (int line = 0; line < lines; line++) {
        UNROLL
        for (int i = 0; i < Bytes; i++)
            chroma[line].word[i] = pick_bytes(words[line].word[0], words[line].word[1],
                                              Bytes == 1 ? selectors[0] | selectors[1] << 8 : selectors[i]);
    }

    UNROLL
    for (int i = 0; i < rows * columns; i++) {
        const int row = i / columns;
        const auto weighed = [&](int line, float weight) {
            return raw_sample(run_sample(chroma[line], i % columns, params.mask)) * raw_weight(weight);
        };
        float sum = weighed(CHROMA_SHIFT_Y ? (row + 1) / 2 : row, params.y.at[row % 2][0]);
        UNROLL
        for (int tap = 1; tap < 2 * reach; tap++)
            sum += weighed((row + 1) / 2 + tap, params.y.at[row % 2][tap]);
        block.chroma[row][i % columns] = sum;
        block.luma[row][i % columns] = float_from(run_sample(luma[row], i % columns, params.mask), 0);
    }
}

template <int Taps>
DEVICE void convert_row(const ToRgbParams &params, const Block &block, int row, int x, int y, PixelCodes &codes)
{
    const float *own = block.chroma[row];
    float pairs[columns + 2 * Taps];
    UNROLL
    for (int i = -Taps; i < columns + Taps; i++)
        pairs[Taps + i] =
            i >= 0 && i < columns ? own[i] : from_neighbour(own[i & (columns - 1)], (i & -columns) / columns);

    const Quantiser &quantiser = params.out.quantiser;
    const auto code_of = [&](float value, int i) {
        return quantise(quantiser, value, any_column_term(quantiser, x + i), any_row_term(quantiser, y));
    };
    UNROLL
    for (int i = 0; i < columns; i++) {
        float chroma[2] = {params.chroma_bias, params.chroma_bias};
        UNROLL
        for (int k = 0; k < 2 * Taps; k++)
            chroma[k % 2] += pairs[(i + 1) / 2 * 2 + k] * params.x.at[i % 2][k / 2];
        UNROLL
        for (int k = 0; k < 3; k++) {
            const float *weights = params.matrix[k];
            codes[k][i] = code_of(weights[3] + weights[0] * block.luma[row][i] + weights[1] * saturate(chroma[0]) +
                                      weights[2] * saturate(chroma[1]),
                                  i);
        }
        codes[3][i] = quantise(quantiser, 1, 0, any_row_term(quantiser, 0));
    }
    if (params.alpha.address) {
        UNROLL
        for (int i = 0; i < columns; i++)
            codes[3][i] = code_of(float_from(run_sample(block.alpha[row], i, ~0U), 0) * params.alpha_gain, i);
    }
}

template <int Taps>
DEVICE void convert(const ToRgbParams &params)
{
    constexpr int margin = TO_RGB_MARGIN(Taps);
    const int x = (block_x() * (RGB_THREADS_X - 2 * margin) + thread_x() - margin) * columns;
    const int top = (block_y() * RGB_THREADS_Y + thread_y()) * rows;
    if (top >= params.out.height)
        return;

    Block block = {};
    if (params.bytes == 1)
        read_block<1, Taps>(params, x, top, block);
    else
        read_block<2, Taps>(params, x, top, block);

    const bool writes = thread_x() >= margin && thread_x() < RGB_THREADS_X - margin && x < params.out.width;
    UNROLL
    for (int row = 0; row < rows; row++) {
        PixelCodes codes;
        convert_row<Taps>(params, block, row, x, top + row, codes);
        if (writes && top + row < params.out.height)
            write_pixels(params.out, x, top + row, codes);
    }
}

KERNEL(KERNEL_NAME, ToRgbParams, RGB_THREADS_X *RGB_THREADS_Y, 8)
{
    if (params.taps == DOUBLING_FEW_TAPS)
        convert<DOUBLING_FEW_TAPS>(params);
    else
        convert<DOUBLING_MAX_TAPS>(params);
}
