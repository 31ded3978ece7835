#include "rgb_pixels.cuh"

static constexpr int rows = RGB_444_ROWS;
typedef float Samples[rows][columns][4];

template <int Bytes>
DEVICE void read_samples(const Pixels &in, int x, int top, Samples &samples)
{
    PixelRun<Bytes> runs[rows];
    read_pixels<Bytes, 0>(
        in, x, [&](int row) { return smaller(top + row, in.height - 1); }, runs);
    UNROLL
    for (int i = 0; i < rows * columns; i++) {
        UNROLL
        for (int k = 0; k < 4; k++)
            samples[i / columns][i % columns][k] = float_from(pixel_sample(in, runs[i / columns], i % columns, k), 0);
    }
}

KERNEL(KERNEL_NAME, Rgb444Params, RGB_THREADS_X *RGB_THREADS_Y, 8)
{
    const int x = (block_x() * RGB_THREADS_X + thread_x()) * columns;
    const int top = (block_y() * RGB_THREADS_Y + thread_y()) * rows;
    if (x >= params.in.width || top >= params.in.height)
        return;

    Samples samples;
    if (params.in.quantiser.bytes == 1)
        read_samples<1>(params.in, x, top, samples);
    else
        read_samples<2>(params.in, x, top, samples);

    const Quantiser &quantiser = params.out.quantiser;
    UNROLL
    for (int row = 0; row < rows; row++) {
        PixelCodes codes;
        UNROLL
        for (int i = 0; i < 4 * columns; i++) {
            const int k = i % 4;
            const float *own = samples[row][i / 4];
            const float *weights = params.matrix[k % 3];
            const float value = k == 3 ? params.alpha_bias + params.alpha_gain * own[3]
                                       : weights[3] + weights[0] * own[0] + weights[1] * own[1] + weights[2] * own[2];
            codes[k][i / 4] =
                quantise(quantiser, value, any_column_term(quantiser, x + i / 4), any_row_term(quantiser, top + row));
        }
        if (top + row < params.out.height)
            write_pixels(params.out, x, top + row, codes);
    }
}
