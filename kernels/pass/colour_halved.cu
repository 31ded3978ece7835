/* Halving and colours in one launch, as from 4K HDR to 1080p SDR. Variants: see colour_strip_lists.cuh.
 *
 * A thread keeps its luma. Chroma goes through shared memory, since a strip needs some of its neighbours'.
 */
#include "colour_strips.cuh"

#define TAPS HALVE_FEW_TAPS
#define SAMPLE_BYTES 2
#include "halve.cuh"

static constexpr int strip_luma_rows = rows * HALVED_STRIP_ROWS;
static constexpr int block_chroma_rows = COLOUR_THREADS_Y * HALVED_STRIP_ROWS;
static constexpr int warp_chroma_rows = HALVED_STRIP_ROWS + 1;
static_assert(COLOUR_THREADS_Y * warp_chroma_rows >= block_chroma_rows + 2, "A block needs a row above and below.");
static_assert(halving::run == 2 * columns);

/* Gives the samples that the job would store, less their zeros and not rounded, as colour_rows() takes them. */
template <int Period, int Rows>
DEVICE void halve(const HalvedStripParams &params, const HalveJob &job, int x, int top, float (&samples)[Rows][columns])
{
    /* One shift both takes a word's second sample and drops its unused bits. That leaves it too small: luma's weights
     * make up for it, and so does `unshift` for V. */
    const auto sample_of = [&](const Run<2, halving::run> &run, int i) {
        return i % 2 ? run.word[i / 2] >> (16 + params.shift) : run.word[i / 2] & (0xFFFFU << params.shift & 0xFFFF);
    };
    const float unshift = as_float(as_bits(1.0F) + (params.shift << 23));
    const ColourParams &colour = params.strips.colour;
    const int count = 2 * colour.width;
    const float weight = Period == 1 ? luma_weight(colour) : 1;
    float sums[Rows][halving::run];
    halving::filter_runs_down(job, clamp(2 * x, 0, count - halving::run), top, sample_of, sums);
    halving::finish_rows<Period>(job.x, count, 2 * x, sums, samples, Period == 1 ? job.target.bias[0] : 0);
    UNROLL
    for (int i = 0; i < Rows * columns; i++) {
        float &sample = samples[i / columns][i % columns];
        if (Period == 2)
            sample = sample * (i % 2 ? unshift : 1) + job.target.bias[i % 2];
        sample = saturate(sample) * (65535 * weight) - colour.zero[Period - 1 + i % Period] * weight;
    }
}

/* `held` starts a row above the block. */
DEVICE void read_held_chroma(const ColourParams &params, const Floats4 *held, int x, int line, ChromaSamples &samples)
{
    const int row = clamp(line, 0, params.chroma_height - 1) + 1 - block_y() * block_chroma_rows;
    const Floats4 *own = held + row * COLOUR_THREADS_X + thread_x();
    const Floats4 pairs = *own;
    const float *next = reinterpret_cast<const float *>(own) + (x + columns < params.width ? columns : 2);
    UNROLL
    for (int lane = 0; lane < 2; lane++) {
        samples[lane][0] = pairs.value[lane];
        samples[lane][1] = pairs.value[2 + lane];
        samples[lane][2] = next[lane];
    }
}

KERNEL(KERNEL_NAME, HalvedStripParams, block_threads, 5)
{
    const ColourParams &colour = params.strips.colour;
    if (paints_border(colour))
        return;
    const int x = (block_x() * HALVED_STRIP_WRITERS + thread_x() - 1) * columns;
    const int top = block_y() * block_chroma_rows + thread_y() * HALVED_STRIP_ROWS;

    hold_curve(colour);
    SHARED(Floats4, held, warp_chroma_rows * block_threads);
    float pairs[warp_chroma_rows][columns];
    halve<2>(params, params.chroma, x, block_y() * block_chroma_rows - 1 + thread_y() * warp_chroma_rows, pairs);
    UNROLL
    for (int row = 0; row < warp_chroma_rows; row++)
        held[(thread_y() * warp_chroma_rows + row) * COLOUR_THREADS_X + thread_x()] = {
            {pairs[row][0], pairs[row][1], pairs[row][2], pairs[row][3]}};
    float luma[strip_luma_rows][columns];
    halve<1>(params, params.luma, x, rows * top, luma);
    barrier();
    if (thread_x() == 0 || thread_x() > HALVED_STRIP_WRITERS || x >= colour.width || top >= colour.chroma_height)
        return;

    Walk walk;
    ChromaSamples chroma;
    read_held_chroma(colour, held, x, top - 1, walk.own);
    read_held_chroma(colour, held, x, top, chroma);
    start_walk(colour, x, chroma, walk);
    const int bottom = smaller(top + HALVED_STRIP_ROWS, colour.chroma_height);
    UNROLL_BY(1)
    for (int line = top; line < bottom; line++) {
        /* Later rows move up, since registers cannot be indexed. */
        float pair[luma_sites];
        UNROLL
        for (int i = 0; i < luma_sites; i++) {
            pair[i] = luma[i / columns][i % columns];
            luma[i / columns][i % columns] = luma[rows + i / columns][i % columns];
        }
        read_held_chroma(colour, held, x, line + 1, chroma);
        colour_rows(params.strips, x, line, pair, chroma, walk);
    }
}
