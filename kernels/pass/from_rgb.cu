/* Grey has no chroma, so only two values are filtered: red and blue, each less green. */
#define TAPS HALVE_FEW_TAPS
#define SAMPLE_BYTES 1
#include "halve.cuh"

using namespace halving;
#include "rgb.h"

static constexpr int columns = RGB_COLUMNS;
static constexpr float luma_scale = uint64_t{1} << RESAMPLE_EXPONENT_X;
static_assert(run == 2 * columns && HALVE_MARGIN(TAPS, 2) == RGB_MARGIN, "A run is a thread's pairs.");

KERNEL(KERNEL_NAME, FromRgbParams, RGB_THREADS_X *RGB_THREADS_Y, 4)
{
    const int width = params.luma.count;
    const int x = (block_x() * (RGB_THREADS_X - 2 * RGB_MARGIN) + thread_x() - RGB_MARGIN) * columns;
    const int top = (block_y() * RGB_THREADS_Y + thread_y()) * rows;
    if (top >= params.chroma.rows)
        return;

    Words4 pixels[lines];
    UNROLL
    for (int line = 0; line < lines; line++)
        pixels[line] = load<Words4>(row_address(params.pixels, row_of_line(top, line, params.chroma.rows)) +
                                    4 * clamp(x, 0, width - columns));

    Sums sums;
    float luma[2 * rows][columns];
    UNROLL
    for (int i = 0; i < lines * columns; i++) {
        const int line = i / columns;
        const int column = i % columns;
        float rgb[3];
        float sum = 0;
        UNROLL
        for (int k = 0; k < 3; k++) {
            rgb[k] = raw_sample(pick_bytes(pixels[line].word[column], 0, params.selectors[k]));
            sum += rgb[k] * raw_weight(params.luma_weights[k]);
        }
        add_line(params.y, line, 2 * column, rgb[0] - rgb[1], sums);
        add_line(params.y, line, 2 * column + 1, rgb[2] - rgb[1], sums);
        if (line >= reach && line < lines - reach)
            luma[line - reach][column] = sum;
    }

    float differences[rows][columns];
    finish_rows<2>(params.x, 2 * width, 2 * x, sums, differences);
    if (thread_x() < RGB_MARGIN || thread_x() >= RGB_THREADS_X - RGB_MARGIN || x >= width)
        return;
    write_block<2 * rows, columns>(params.luma, x, 2 * top, [&](int row, int i) { return luma[row][i] * luma_scale; });
    write_block<rows, columns>(params.chroma, x, top, [&](int row, int i) {
        const float *weights = params.chroma_weights[i % 2];
        return weights[0] * differences[row][i & ~1] + weights[1] * differences[row][i | 1];
    });
}
