#include "kernels/lib/samples.cuh"
#include "rgb.h"

static constexpr int columns = RGB_COLUMNS;
static constexpr int rows = TO_RGB_ROWS;
static constexpr int reach = DOUBLING_TAPS / 2;
static constexpr int lines = rows / 2 + 2 * reach;

/* For each row, the thread's stored luma, and its two pairs of chroma filtered down. */
struct Block {
    float luma[rows][columns];
    float chroma[rows][columns];
};

/* A thread outside the picture gets the edge's pair twice. */
template <int Bytes>
DEVICE void repeat_edge(Run<Bytes, columns> &run, int x, int width)
{
    if constexpr (Bytes == 1) {
        run.word[0] = pick_bytes(run.word[0], 0, either(x < 0, either(x >= width, 0x3210, 0x3232), 0x1010));
    } else {
        run.word[0] = either(x >= width, run.word[0], run.word[1]);
        run.word[1] = either(x < 0, run.word[1], run.word[0]);
    }
}

template <int Bytes>
DEVICE void read_block(const ToRgbParams &params, int x, int top, Block &block)
{
    const int offset = clamp(x, 0, params.width - columns) * Bytes;
    Run<Bytes, columns> chroma[lines];
    Run<Bytes, columns> luma[rows];
    UNROLL
    for (int line = 0; line < lines; line++) {
        const int y = clamp(top / 2 - reach + line, 0, params.height / 2 - 1);
        chroma[line] = load_run<Bytes, columns>(row_address(params.chroma, y) + offset);
    }
    UNROLL
    for (int row = 0; row < rows; row++)
        luma[row] = load_run<Bytes, columns>(row_address(params.luma, smaller(top + row, params.height - 1)) + offset);

    UNROLL
    for (int line = 0; line < lines; line++)
        repeat_edge(chroma[line], x, params.width);
    UNROLL
    for (int i = 0; i < rows * columns; i++) {
        const int row = i / columns;
        float sum = 0;
        UNROLL
        for (int tap = 0; tap < DOUBLING_TAPS; tap++)
            sum += raw_sample(run_sample(chroma[(row + 1) / 2 + tap], i % columns, params.mask)) *
                   raw_weight(params.y.at[row % 2][tap]);
        block.chroma[row][i % columns] = sum;
        block.luma[row][i % columns] = float_from(run_sample(luma[row], i % columns, params.mask), 0);
    }
}

DEVICE Words4 convert_row(const ToRgbParams &params, const float (&luma)[columns], const float (&own)[columns], int x,
                          int y)
{
    float pairs[3 * columns];
    UNROLL
    for (int i = 0; i < 3 * columns; i++)
        pairs[i] = i / columns == 1 ? own[i % columns] : from_neighbour(own[i % columns], i / columns - 1);

    const Quantiser &quantiser = params.quantiser;
    Words4 pixels;
    UNROLL
    for (int i = 0; i < columns; i++) {
        float chroma[2] = {params.chroma_bias, params.chroma_bias};
        UNROLL
        for (int k = 0; k < 2 * DOUBLING_TAPS; k++)
            chroma[k % 2] += pairs[(i + 1) / 2 * 2 + k] * params.x.at[i % 2][k / 2];
        uint32_t codes[3];
        UNROLL
        for (int k = 0; k < 3; k++) {
            const float *row = params.matrix[k];
            const float value = row[3] + row[0] * luma[i] + row[1] * saturate(chroma[0]) + row[2] * saturate(chroma[1]);
            codes[k] = quantise(quantiser, value, column_term<1>(quantiser, x + i), row_term<1>(quantiser, y)).bits;
        }
        const uint32_t colours = pick_bytes(pick_bytes(codes[0], codes[1], 0x51), codes[2], 0x510);
        pixels.word[i] = pick_bytes(colours, ~0U, params.order);
    }
    return pixels;
}

KERNEL(KERNEL_NAME, ToRgbParams, RGB_THREADS_X *RGB_THREADS_Y, 8)
{
    const int x = (block_x() * (RGB_THREADS_X - 2 * RGB_MARGIN) + thread_x() - RGB_MARGIN) * columns;
    const int top = (block_y() * RGB_THREADS_Y + thread_y()) * rows;
    if (top >= params.height)
        return;

    Block block;
    if (params.bytes == 1)
        read_block<1>(params, x, top, block);
    else
        read_block<2>(params, x, top, block);

    const bool writes = thread_x() >= RGB_MARGIN && thread_x() < RGB_THREADS_X - RGB_MARGIN && x < params.width;
    UNROLL
    for (int row = 0; row < rows; row++) {
        const Words4 pixels = convert_row(params, block.luma[row], block.chroma[row], x, top + row);
        if (writes && top + row < params.height)
            store(row_address(params.pixels, top + row) + 4 * x, pixels);
    }
}
