/* A 3x3 matrix of signed bytes, on 8-bit samples in one or two channels. A row of the matrix is one dot product. */
#include "convolution.cuh"

#define RUN 16
#define ROW_THREADS (CONVOLUTION_3X3_TILE_SAMPLES / RUN)
#define ROWS (CONVOLUTION_3X3_TILE_ROWS * ROW_THREADS / DETAIL_THREADS)
/* A sum that starts from this float's bits stays a float, with the same steps. */
#define SUM_ORIGIN 0x1.8p23F

/* A thread's run, with a word on each side that is filled with the pixel there. */
using Row = Run<1, RUN + 8>;

/* The mirror image of the first pixel outside the picture stands for all of them. */
DEVICE int reflected(int index, int count, int repeats_edge)
{
    return clamp(index < count ? add_distance(index, 0, 0) : count - 2 + repeats_edge, 0, count - 1);
}

template <int Channels>
DEVICE WordColumn pixel_column(const DetailJob &job, int x)
{
    const uint32_t byte = reflected(x, job.width, job.settings.convolution_3x3.repeats_edge) * Channels;
    return {job.source.address + (byte & ~3), (Channels == 1 ? 0 : 0x1010) + (byte & 3) * 0x1111};
}

template <int Channels>
DEVICE void load_neighbourhood(Row (&rows)[ROWS + 2], const DetailJob &job, int first, int top)
{
    const WordColumn before = pixel_column<Channels>(job, first / Channels - 1);
    const WordColumn after = pixel_column<Channels>(job, (first + RUN) / Channels);
    UNROLL
    for (int row = 0; row < ROWS + 2; row++) {
        const int y = reflected(top + row - 1, job.rows, job.settings.convolution_3x3.repeats_edge);
        const auto pixel = [&](const WordColumn &column) {
            return pick_bytes(load<uint32_t>(indexed(column.address, y, job.source.pitch)), 0, column.selector);
        };
        const Words4 own = load<Words4>(byte_address(job.source, first, y));
        rows[row] = {{pixel(before), own.word[0], own.word[1], own.word[2], own.word[3], pixel(after)}};
    }
    const int available = job.width * Channels - first;
    if (available >= RUN)
        return;
    UNROLL
    for (int i = 1; i <= RUN / 4; i++) {
        const int kept = clamp(available - 4 * (i - 1), 0, 4);
        const uint32_t selector = 0x3210 | (0x4444 << 4 * kept & 0xFFFF);
        UNROLL
        for (int row = 0; row < ROWS + 2; row++)
            rows[row].word[i] = pick_bytes(rows[row].word[i], rows[row].word[Row::words - 1], selector);
    }
}

/* One channel of the four pixels from `x`, which is even. They hold the neighbours of both of the middle ones. */
template <int Channels>
DEVICE uint32_t four_pixels(const Row &row, int x, int channel)
{
    const int byte = x * Channels + 4;
    if (Channels == 1 && byte % 4 == 0)
        return row.word[byte / 4];
    return pick_bytes(row.word[byte / 4], row.word[byte / 4 + 1], Channels == 1 ? 0x5432 : 0x6420 + channel * 0x1111);
}

template <int Channels>
DEVICE void convolve(const DetailParams &params, const DetailJob &job, int first, int top)
{
    const Convolution3x3Settings settings = job.settings.convolution_3x3;
    Row rows[ROWS + 2];
    load_neighbourhood<Channels>(rows, job, first, top);
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        Rounded codes[RUN];
        UNROLL
        for (int i = 0; i < RUN; i++) {
            const int left = i / Channels - 1;
            int sum = as_bits(SUM_ORIGIN);
            UNROLL
            for (int y = 0; y < 3; y++)
                sum = dot_signed_bytes(four_pixels<Channels>(rows[row + y], left & ~1, i % Channels),
                                       settings.rows[y] << 8 * (left & 1), sum);
            codes[i] = {code_for(params, settings.scale, as_float(sum) - SUM_ORIGIN, as_float(Rounding<1>::origin))};
        }
        if (top + row < job.rows)
            write_run(job, first, top + row, pack_codes<1>(codes, 0));
    }
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 4)
{
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        first += thread_x() % ROW_THREADS * RUN;
        top += thread_x() / ROW_THREADS * ROWS;
        if (first >= row_samples(job) || top >= job.rows)
            return;
        if (job.channel_shift == 0)
            convolve<1>(params, job, first, top);
        else
            convolve<2>(params, job, first, top);
    });
}
