/* Grey has no chroma, so only two values are filtered: red and blue, each less green.
 *
 * Variants: CHROMA_SHIFT_Y is 1 for 4:2:0 or 0 for 4:2:2, and RGB_BYTES is the size of a sample, or 0 for either. */
#define TAPS HALVE_FEW_TAPS
#define SAMPLE_BYTES (CHROMA_SHIFT_Y ? RGB_BYTES : 1)
#include "halve.cuh"
#include "rgb_pixels.cuh"

using namespace halving;

static constexpr int luma_rows = rows << CHROMA_SHIFT_Y;
static constexpr float luma_scale = uint64_t{1} << RESAMPLE_EXPONENT_X;
static_assert(run == 2 * columns, "A run is a thread's pairs.");
static_assert(luma_rows == FROM_RGB_ROWS(CHROMA_SHIFT_Y, RGB_BYTES), "The host counts on it.");

typedef float Lumas[luma_rows][columns];

template <int Taps>
DEVICE bool is_writer()
{
    return thread_x() >= FROM_RGB_MARGIN(Taps) && thread_x() < RGB_THREADS_X - FROM_RGB_MARGIN(Taps);
}

DEVICE int reflected(int place, int last)
{
    return smaller(larger(place, -place), 2 * last - place);
}

/* Writes alpha at once, which saves keeping it. */
template <int Bytes, int Taps>
DEVICE void filter_down(const FromRgbParams &params, int x, int top, Lumas &lumas, Sums &sums)
{
    constexpr int margin = CHROMA_SHIFT_Y ? HALVE_REACH(Taps) : 0; /* lines that only give chroma */
    const Pixels &in = params.in;
    PixelRun<Bytes> runs[luma_rows + 2 * margin];
    const auto row_of = [&](int line) {
        return CHROMA_SHIFT_Y ? reflected(top - margin + line, in.height - 1) : smaller(top + line, in.height - 1);
    };
    read_pixels<Bytes, margin>(in, clamp(x, 0, in.width - 1) & -columns, row_of, runs);
    if (params.alpha.address && is_writer<Taps>() && x < in.width) {
        write_block<luma_rows, columns>(params.alpha, x, top, [&](int row, int i) {
            return float_from(pixel_sample(in, runs[margin + row], i, 3), 0) * params.alpha_gain;
        });
    }

    UNROLL
    for (int i = 0; i < (luma_rows + 2 * margin) * columns; i++) {
        const int line = i / columns;
        const int column = i % columns;
        float colours[3];
        float sum = 0;
        UNROLL
        for (int k = 0; k < 3; k++) {
            colours[k] = raw_sample(pixel_sample(in, runs[line], column, k));
            sum += colours[k] * raw_weight(params.luma_weights[k]);
        }
        if (line >= margin && line < margin + luma_rows)
            lumas[line - margin][column] = sum;
        UNROLL
        for (int k = 0; k < 2; k++) {
            const float difference = colours[2 * k] - colours[1];
            if constexpr (CHROMA_SHIFT_Y)
                add_line<Taps>(params.y, line, 2 * column + k, difference, sums);
            else
                sums[line][2 * column + k] = difference * raw_weight(params.y.at[0]);
        }
    }
}

/* Gives the pixels past the last one their reflections. Column i finds its own in column -i or 2 - i of some thread. */
DEVICE void reflect_right(Sums &sums, int x, int last)
{
    if (!vote(x + columns - 1 > last))
        return;
    UNROLL
    for (int row = 0; row < rows; row++) {
        float found[run];
        UNROLL
        for (int i = 0; i < run; i++) {
            const int place = (-(i / 2) & 3) * 2 + i % 2;
            const float offered = as_float(either(last % 2, as_bits(sums[row][place]), as_bits(sums[row][place ^ 4])));
            found[i] = from_neighbour(offered, (2 * (last - x) - i / 2) >> 2);
        }
        UNROLL
        for (int i = 0; i < run; i++)
            sums[row][i] = as_float(either(x + i / 2 > last, as_bits(sums[row][i]), as_bits(found[i])));
    }
}

/* With a plane for each, one of two threads writes the first chroma of both, and the other the second. */
template <int Taps>
DEVICE void write_chroma(const FromRgbParams &params, int x, int top, const Sums &sums)
{
    float values[rows][columns];
    UNROLL
    for (int row = 0; row < rows; row++) {
        float differences[columns];
        filter_across<2, Taps>(params.x, sums[row], differences);
        UNROLL
        for (int i = 0; i < columns; i++) {
            const float *weights = params.chroma_weights[i % 2];
            values[row][i] = weights[0] * differences[i & ~1] + weights[1] * differences[i | 1];
        }
    }

    const bool planar = params.chroma[1].address;
    const bool second = planar && x & columns;
    if (planar) {
        UNROLL
        for (int row = 0; row < rows; row++) {
            const float own[columns] = {values[row][0], values[row][1], values[row][2], values[row][3]};
            UNROLL
            for (int i = 0; i < 2; i++) {
                const uint32_t given = either(second, as_bits(own[2 * i + 1]), as_bits(own[2 * i]));
                const uint32_t taken = as_bits(from_neighbour(as_float(given), second ? -1 : 1));
                values[row][i] = as_float(either(second, as_bits(own[2 * i]), taken));
                values[row][2 + i] = as_float(either(second, taken, as_bits(own[2 * i + 1])));
            }
        }
    }
    const SampleTarget &target = params.chroma[second];
    const int first = planar ? x >> 1 & -columns : x;
    if (is_writer<Taps>() && first < target.count)
        write_block<rows, columns>(target, first, top, [&](int row, int i) { return values[row][i]; });
}

template <int Taps>
DEVICE void convert(const FromRgbParams &params)
{
    constexpr int margin = FROM_RGB_MARGIN(Taps);
    const int x = (block_x() * (RGB_THREADS_X - 2 * margin) + thread_x() - margin) * columns;
    const int top = (block_y() * RGB_THREADS_Y + thread_y()) * luma_rows;
    if (top >= params.in.height)
        return;

    Lumas lumas;
    Sums sums;
    if ((RGB_BYTES ? RGB_BYTES : params.in.quantiser.bytes) == 1)
        filter_down<1, Taps>(params, x, top, lumas, sums);
    else
        filter_down<2, Taps>(params, x, top, lumas, sums);
    if (is_writer<Taps>() && x < params.in.width)
        write_block<luma_rows, columns>(params.luma, x, top,
                                        [&](int row, int i) { return lumas[row][i] * luma_scale; });

    reflect<2, 0>(sums, 2 * x, 0, x < 0);
    reflect_right(sums, x, params.in.width - 1);
    write_chroma<Taps>(params, x, top >> CHROMA_SHIFT_Y, sums);
}

KERNEL(KERNEL_NAME, FromRgbParams, RGB_THREADS_X *RGB_THREADS_Y, 4)
{
    if (params.taps == HALVE_FEW_TAPS)
        convert<HALVE_FEW_TAPS>(params);
    else
        convert<HALVE_MAX_TAPS>(params);
}
