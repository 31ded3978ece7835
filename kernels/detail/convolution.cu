/* Any matrix, as a list of upright strokes. WIDE sums in 64 bits, where floats would round. */
#include "convolution.cuh"
#include "strips.cuh"

#define HELD_ROWS (STRIP_TILE_ROWS + CONVOLUTION_MAX_WEIGHTS - 1)

#if WIDE
using Sum = int64_t;

DEVICE Sum product(uint32_t sample, uint32_t weight)
{
    return static_cast<Sum>(static_cast<int>(sample)) * static_cast<int>(weight);
}
#else
using Sum = float;

DEVICE Sum product(uint32_t sample, uint32_t weight)
{
    return raw_sample(sample) * raw_weight(as_float(weight));
}
#endif

/* Where an index is in a picture with mirrors on its outer pixels. */
DEVICE int reflected(int index, int count, int repeats_edge)
{
    const int period = larger(2 * count - 2 + repeats_edge, 1);
    UNROLL_BY(1)
    do {
        index = larger(index, -index);
        index = smaller(index, period - index);
    } while (index < 0);
    return index;
}

template <int Rows>
DEVICE void add_strokes(Sum (&sums)[STRIP_ROWS], const DetailParams &params, const ConvolutionSettings &settings,
                        const uint16_t *corner)
{
    UNROLL_BY(1)
    for (int i = 0; i < settings.stroke_count; i++) {
        constexpr int words = Rows == 1 ? 2 : Rows == 3 ? 4 : 8;
        const auto stroke = load_run<4, words>(indexed(params.table + settings.strokes, i, sizeof(ConvolutionStroke)));
        const uint16_t *column = corner + stroke.word[0];
        UNROLL
        for (int row = 0; row < STRIP_ROWS + Rows - 1; row++) {
            const uint32_t sample = column[row * CONVOLUTION_PITCH(Rows)];
            UNROLL
            for (int tap = 0; tap < Rows; tap++) {
                if (row >= tap && row - tap < STRIP_ROWS)
                    sums[row - tap] += product(sample, stroke.word[1 + tap]);
            }
        }
    }
}

DEVICE void make_strip(const DetailParams &params, const DetailJob &job, int x, int top, const uint16_t *corner)
{
    const ConvolutionSettings &settings = job.settings.convolution;
    Sum sums[STRIP_ROWS] = {};
    if (settings.stroke_rows == 1)
        add_strokes<1>(sums, params, settings, corner);
    else if (settings.stroke_rows == 3)
        add_strokes<3>(sums, params, settings, corner);
    else if (settings.stroke_rows == 5)
        add_strokes<5>(sums, params, settings, corner);
    else
        add_strokes<CONVOLUTION_STROKE_ROWS>(sums, params, settings, corner);
    uint32_t codes[STRIP_ROWS];
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++)
        codes[row] = code_for(params, settings.scale, static_cast<float>(sums[row]), whole_origin);
    write_strip(params, job, x, top, codes);
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, WIDE ? 3 : 4)
{
    SHARED(Words4, shared, HELD_ROWS * CONVOLUTION_PITCH(CONVOLUTION_STROKE_ROWS) / HELD_RUN);
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        const ConvolutionSettings &settings = job.settings.convolution;
        run_strips(
            params, job, shared, CONVOLUTION_PITCH(settings.stroke_rows), {settings.reach_across, settings.reach_down},
            first, top, [&](int index, int count) { return reflected(index, count, settings.repeats_edge); },
            [&](int x, int y, const uint16_t *corner) { make_strip(params, job, x, y, corner); });
    });
}
