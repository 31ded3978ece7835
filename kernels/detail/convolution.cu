/* Any matrix, as a list of upright strokes, on a tile in shared memory. A thread makes a strip of one column, so
 * interleaved channels only make the strokes lie further apart. WIDE sums in 64 bits, where floats would round. */
#include "convolution.cuh"

#define RUN 8
#define STRIP_ROWS (CONVOLUTION_TILE_ROWS * CONVOLUTION_TILE_SAMPLES / DETAIL_THREADS)
#define HELD_ROWS (CONVOLUTION_TILE_ROWS + CONVOLUTION_MAX_WEIGHTS - 1)
#define ROWS_IN_FLIGHT 5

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

/* The stored samples of a tile and its margins, 16 bits each. */
struct Held {
    Words4 *runs;
    int pitch; /* in samples */
    int left, top, rows;
};

DEVICE uint16_t *held_sample(const Held &held, int x, int row)
{
    return reinterpret_cast<uint16_t *>(held.runs) + (row * held.pitch + x - held.left);
}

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

template <int Bytes>
DEVICE void stage_run(const DetailParams &params, const DetailJob &job, const Held &held, int x)
{
    Words4 *column = held.runs + static_cast<uint32_t>(x - held.left) / RUN;
    UNROLL_BY(1)
    for (int start = thread_x() / WARP_LANES; start < held.rows; start += ROWS_IN_FLIGHT * DETAIL_WARPS) {
        const int last = start + ((held.rows - 1 - start) & -DETAIL_WARPS);
        Run<Bytes, RUN> runs[ROWS_IN_FLIGHT];
        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++) {
            const int row = smaller(start + i * DETAIL_WARPS, last);
            const int y = reflected(held.top + row, job.rows, job.settings.convolution.repeats_edge);
            runs[i] = load_run<Bytes, RUN>(byte_address(job.source, x * Bytes, y));
        }
        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++) {
            Words4 words;
            UNROLL
            for (int k = 0; k < 4; k++)
                words.word[k] = Bytes == 1 ? pick_bytes(runs[i].word[k / 2], 0, k % 2 ? 0x4342 : 0x4140)
                                           : runs[i].word[k * Bytes / 2] & params.mask;
            /* Past its last row, a thread stores that one again. */
            column[smaller(start + i * DETAIL_WARPS, last) * (static_cast<uint32_t>(held.pitch) / RUN)] = words;
        }
    }
}

/* The columns that stand for those outside the picture are always in the tile. */
DEVICE void fill_margins(const DetailJob &job, const Held &held, int left, int end)
{
    const int before = larger(-left, 0);
    const int count = before + larger(end - row_samples(job), 0);
    const int channels = 1 << job.channel_shift;
    UNROLL_BY(1)
    for (int i = thread_x() % WARP_LANES; i < count; i += WARP_LANES) {
        const int x = i < before ? left + i : row_samples(job) + i - before;
        const int pixel = reflected(x >> job.channel_shift, job.width, job.settings.convolution.repeats_edge);
        UNROLL_BY(1)
        for (int row = thread_x() / WARP_LANES; row < held.rows; row += DETAIL_WARPS)
            *held_sample(held, x, row) = *held_sample(held, pixel * channels + (x & (channels - 1)), row);
    }
}

DEVICE Held stage_tile(const DetailParams &params, const DetailJob &job, Words4 *shared, int first, int top)
{
    const ConvolutionSettings &settings = job.settings.convolution;
    const int left = first - settings.reach_across;
    const int end = smaller(first + CONVOLUTION_TILE_SAMPLES, row_samples(job)) + settings.reach_across;
    const Held held = {shared, CONVOLUTION_PITCH(settings.stroke_rows), left & -RUN, top - settings.reach_down,
                       smaller(CONVOLUTION_TILE_ROWS, job.rows - top) + 2 * settings.reach_down};
    UNROLL_BY(1)
    for (int x = larger(held.left, 0) + thread_x() % WARP_LANES * RUN; x < smaller(end, row_samples(job));
         x += WARP_LANES * RUN) {
        if (params.quantiser.bytes == 1)
            stage_run<1>(params, job, held, x);
        else
            stage_run<2>(params, job, held, x);
    }
    barrier();
    if (left < 0 || end > row_samples(job)) {
        fill_margins(job, held, left, end);
        barrier();
    }
    return held;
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

template <int Bytes>
DEVICE void write_strip(const DetailParams &params, const DetailJob &job, int x, int top, const Sum (&sums)[STRIP_ROWS])
{
    const DeviceAddress target = byte_address(job.target, x * Bytes, top);
    const int rows = job.rows - top;
    if (either(x * Bytes & 4, job.other_bytes[0], job.other_bytes[1]) >> 8 * (x * Bytes & 3) & 1) {
        UNROLL_BY(4)
        for (int row = 0; row < smaller(rows, STRIP_ROWS); row++)
            store_unsigned<Bytes>(indexed(target, row, job.target.pitch),
                                  load_unsigned<Bytes>(byte_address(job.others, x * Bytes, top + row)));
        return;
    }
    const ConvolutionScale scale = job.settings.convolution.scale;
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++) {
        const uint32_t code = code_for(params, scale, static_cast<float>(sums[row]), 0x1p23F);
        if (row < rows)
            store_unsigned<Bytes>(indexed(target, row, job.target.pitch),
                                  code << (Bytes == 1 ? 0 : params.quantiser.shift));
    }
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, WIDE ? 3 : 4)
{
    SHARED(Words4, shared, HELD_ROWS * CONVOLUTION_PITCH(CONVOLUTION_STROKE_ROWS) / RUN);
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        const ConvolutionSettings &settings = job.settings.convolution;
        const Held held = stage_tile(params, job, shared, first, top);
        const int x = first + thread_x() % CONVOLUTION_TILE_SAMPLES;
        const int strip = thread_x() / CONVOLUTION_TILE_SAMPLES * STRIP_ROWS;
        if (x >= row_samples(job) || top + strip >= job.rows)
            return;
        const uint16_t *corner = held_sample(held, x - settings.reach_across, strip);
        Sum sums[STRIP_ROWS] = {};
        if (settings.stroke_rows == 1)
            add_strokes<1>(sums, params, settings, corner);
        else if (settings.stroke_rows == 3)
            add_strokes<3>(sums, params, settings, corner);
        else if (settings.stroke_rows == 5)
            add_strokes<5>(sums, params, settings, corner);
        else
            add_strokes<CONVOLUTION_STROKE_ROWS>(sums, params, settings, corner);
        if (params.quantiser.bytes == 1)
            write_strip<1>(params, job, x, top + strip, sums);
        else
            write_strip<2>(params, job, x, top + strip, sums);
    });
}
