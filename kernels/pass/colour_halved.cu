/* Halving and colours in one launch, as from 4K HDR to 1080p SDR. Variants: see colour_strip_lists.cuh. */
#include "colour_strips.cuh"

#define TAPS HALVE_FEW_TAPS
#define SAMPLE_BYTES 2
#define HALVED_ROWS 4
#include "halve.cuh"

/* That is a strip's rows of luma, and its rows of chroma with one above and one below. */
static_assert(HALVED_ROWS == rows * HALVED_STRIP_ROWS && HALVED_ROWS == HALVED_STRIP_ROWS + 2);
static_assert(halving::run == 2 * columns);
typedef float Halved[HALVED_ROWS][columns];

/* Gives the samples that the job would store, less their zeros, and not rounded. */
template <int Period>
DEVICE void halve(const HalvedStripParams &params, const HalveJob &job, int x, int top, Halved &samples)
{
    const int count = 2 * params.colour.width;
    halving::Sums sums;
    halving::filter_down(job, params.mask, clamp(2 * x, 0, count - halving::run), top, sums);
    halving::finish_rows<Period>(job.x, count, 2 * x, sums, samples);
    UNROLL
    for (int i = 0; i < HALVED_ROWS * columns; i++) {
        float &sample = samples[i / columns][i % columns];
        sample = saturate(sample + job.target.bias[i % Period]) * 65535 - params.colour.zero[Period - 1 + i % Period];
    }
}

/* The whole warp must call it. */
DEVICE void with_next_sample(const float (&pairs)[columns], bool ends_row, ChromaSamples &samples)
{
    UNROLL
    for (int lane = 0; lane < 2; lane++) {
        const float next = from_neighbour(pairs[lane], 1);
        samples[lane][0] = pairs[lane];
        samples[lane][1] = pairs[2 + lane];
        samples[lane][2] = ends_row ? samples[lane][1] : next;
    }
}

DEVICE void take_row_if(bool condition, const float (&from)[columns], float (&to)[columns])
{
    UNROLL
    for (int i = 0; i < columns; i++)
        to[i] = as_float(either(condition, as_bits(to[i]), as_bits(from[i])));
}

#ifndef UN_
#define UN_ 1
#endif
constexpr int UN = UN_;
#ifndef BLOCKS
#define BLOCKS 5
#endif
KERNEL(KERNEL_NAME, HalvedStripParams, block_threads, BLOCKS)
{
    const ColourParams &colour = params.colour;
    if (paints_border(colour))
        return;
    hold_curve(colour);
    const int x = (block_x() * HALVED_STRIP_WRITERS + thread_x() - 1) * columns;
    const int top = (block_y() * COLOUR_THREADS_Y + thread_y()) * HALVED_STRIP_ROWS;
    if (top >= colour.chroma_height)
        return;

    Halved chroma;
    Halved luma;
    halve<2>(params, params.chroma, x, top - 1, chroma);
    halve<1>(params, params.luma, x, rows * top, luma);
    UNROLL
    for (int row = 2; row < HALVED_ROWS; row++)
        take_row_if(top - 1 + row >= colour.chroma_height, chroma[row - 1], chroma[row]);
    take_row_if(top == 0, chroma[1], chroma[0]);

    ChromaSamples samples[HALVED_ROWS];
    UNROLL
    for (int row = 0; row < HALVED_ROWS; row++)
        with_next_sample(chroma[row], x + columns >= colour.width, samples[row]);
    if (thread_x() == 0 || thread_x() > HALVED_STRIP_WRITERS || x >= colour.width)
        return;

    Walk walk;
    UNROLL
    for (int i = 0; i < 2 * (chroma_columns + 1); i++)
        walk.own[i % 2][i / 2] = samples[0][i % 2][i / 2];
    start_walk(colour, x, samples[1], walk);
    const int bottom = smaller(top + HALVED_STRIP_ROWS, colour.chroma_height);
    /* Later rows move up, since registers cannot be indexed. */
    UNROLL_BY(UN)
    for (int line = top; line < top + HALVED_STRIP_ROWS; line++) {
        if (line >= bottom) continue;
        float pair[luma_sites];
        UNROLL
        for (int i = 0; i < luma_sites; i++) {
            pair[i] = luma[i / columns][i % columns];
            luma[i / columns][i % columns] = luma[rows + i / columns][i % columns];
        }
        colour_rows(colour, x, line, pair, samples[2], walk);
        UNROLL
        for (int i = 0; i < 2 * (chroma_columns + 1); i++)
            samples[2][i % 2][i / 2] = samples[3][i % 2][i / 2];
    }
}
