/* A tile in shared memory, of which each thread makes a strip of one column. Interleaved channels then only put a
 * sample's neighbours further apart, so one piece of code serves every layout. */
#pragma once

#include "detail.cuh"

#define HELD_RUN 8
#define STRIP_ROWS (STRIP_TILE_ROWS * STRIP_TILE_SAMPLES / DETAIL_THREADS)
#define ROWS_IN_FLIGHT 5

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

template <int Bytes, typename Edge>
DEVICE void stage_run(const DetailParams &params, const DetailJob &job, const Held &held, int x, Edge edge)
{
    Words4 *column = held.runs + static_cast<uint32_t>(x - held.left) / HELD_RUN;
    UNROLL_BY(1)
    for (int start = thread_x() / WARP_LANES; start < held.rows; start += ROWS_IN_FLIGHT * DETAIL_WARPS) {
        /* Past its last row, a thread takes that one again. */
        const int last = start + ((held.rows - 1 - start) & -DETAIL_WARPS);
        const auto row = [&](int i) { return smaller(start + i * DETAIL_WARPS, last); };
        Run<Bytes, HELD_RUN> runs[ROWS_IN_FLIGHT];
        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++)
            runs[i] = load_run<Bytes, HELD_RUN>(byte_address(job.source, x * Bytes, edge(held.top + row(i), job.rows)));
        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++) {
            Words4 words;
            UNROLL
            for (int k = 0; k < 4; k++)
                words.word[k] = Bytes == 1 ? pick_bytes(runs[i].word[k / 2], 0, k % 2 ? 0x4342 : 0x4140)
                                           : runs[i].word[k * Bytes / 2] & params.mask;
            column[row(i) * (static_cast<uint32_t>(held.pitch) / HELD_RUN)] = words;
        }
    }
}

/* The columns that stand for those outside the picture are always in the tile. */
template <typename Edge>
DEVICE void fill_margins(const DetailJob &job, const Held &held, int left, int end, Edge edge)
{
    const int before = larger(-left, 0);
    const int count = before + larger(end - row_samples(job), 0);
    const int channels = 1 << job.channel_shift;
    UNROLL_BY(1)
    for (int i = thread_x() % WARP_LANES; i < count; i += WARP_LANES) {
        const int x = i < before ? left + i : row_samples(job) + i - before;
        const int from = edge(x >> job.channel_shift, job.width) * channels + (x & (channels - 1));
        UNROLL_BY(1)
        for (int row = thread_x() / WARP_LANES; row < held.rows; row += DETAIL_WARPS)
            *held_sample(held, x, row) = *held_sample(held, from, row);
    }
}

/* In samples. */
struct Reach {
    int across, down;
};

/* Stages the tile, and calls make(x, top row, corner) for the thread's strip. `corner` is the top left sample within
 * reach of it. edge(index, count) gives the pixel that stands for one that may be outside the picture. */
template <typename Edge, typename Make>
DEVICE void run_strips(const DetailParams &params, const DetailJob &job, Words4 *shared, int pitch, Reach reach,
                       int first, int top, Edge edge, Make make)
{
    const int left = first - reach.across;
    const int end = smaller(first + STRIP_TILE_SAMPLES, row_samples(job)) + reach.across;
    const Held held = {shared, pitch, left & -HELD_RUN, top - reach.down,
                       smaller(STRIP_TILE_ROWS, job.rows - top) + 2 * reach.down};
    UNROLL_BY(1)
    for (int x = larger(held.left, 0) + thread_x() % WARP_LANES * HELD_RUN; x < smaller(end, row_samples(job));
         x += WARP_LANES * HELD_RUN) {
        if (params.quantiser.bytes == 1)
            stage_run<1>(params, job, held, x, edge);
        else
            stage_run<2>(params, job, held, x, edge);
    }
    barrier();
    if (left < 0 || end > row_samples(job)) {
        fill_margins(job, held, left, end, edge);
        barrier();
    }
    const int x = first + thread_x() % STRIP_TILE_SAMPLES;
    const int strip = thread_x() / STRIP_TILE_SAMPLES * STRIP_ROWS;
    if (x < row_samples(job) && top + strip < job.rows)
        make(x, top + strip, held_sample(held, x - reach.across, strip));
}

template <int Bytes>
DEVICE void write_strip_of(const DetailParams &params, const DetailJob &job, int x, int top,
                           const uint32_t (&codes)[STRIP_ROWS])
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
    const int pitch = job.target.pitch;
    const int shift = Bytes == 1 ? 0 : params.quantiser.shift;
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++) {
        if (row < rows)
            store_unsigned<Bytes>(indexed(target, row, pitch), codes[row] << shift);
    }
}

/* Only the low 16 bits of a code count. */
DEVICE void write_strip(const DetailParams &params, const DetailJob &job, int x, int top,
                        const uint32_t (&codes)[STRIP_ROWS])
{
    if (params.quantiser.bytes == 1)
        write_strip_of<1>(params, job, x, top, codes);
    else
        write_strip_of<2>(params, job, x, top, codes);
}
