/* Turns luma into levels and marks the busy ones. A warp walks down a strip, with the last few rows in registers. */
#include "cambi.h"
#include "kernels/lib/samples.cuh"

constexpr int WORDS = CAMBI_RUN / 2;
constexpr int REACH = 3;         /* of the square in which flat pixels are counted */
constexpr int DELAY = REACH + 2; /* undithering and flatness each look one row further */
constexpr int ROWS_IN_FLIGHT = 4;
constexpr uint32_t HALVES = 0x10001;
constexpr uint32_t BYTES = 0x01010101;
constexpr uint32_t LEVEL_BITS = 0x7FF * HALVES; /* rounding 12 bits can give 1024 */

using Samples = Run<SAMPLE_BYTES, CAMBI_RUN>;
using Levels = Words4;
using Counts = Words2; /* a byte for each pixel */

DEVICE int picked(DeviceAddress table, int index, int count)
{
    const int inside = clamp(index, 0, count - 1);
    return table ? static_cast<int>(load<uint32_t>(indexed(table, inside, 4))) : inside;
}

DEVICE Samples gather(DeviceAddress row, const int (&offsets)[CAMBI_RUN])
{
    uint32_t samples[CAMBI_RUN];
    UNROLL
    for (int i = 0; i < CAMBI_RUN; i++)
        samples[i] = load_unsigned<SAMPLE_BYTES>(row + offsets[i]);
    return make_run<SAMPLE_BYTES>(samples);
}

DEVICE Levels levels_of(const Samples &samples, const CambiPrepareParams &params)
{
    Levels levels;
    UNROLL
    for (int i = 0; i < WORDS; i++) {
        if constexpr (SAMPLE_BYTES == 1) {
            levels.word[i] = pick_bytes(samples.word[i / 2], 0, i % 2 ? 0x4342 : 0x4140) << 2;
        } else {
            const uint32_t codes =
                samples.word[i % Samples::words] >> params.shift & ((1U << params.depth) - 1) * HALVES;
            levels.word[i] = ((codes << (12 - params.depth)) + 2 * HALVES) >> 2 & LEVEL_BITS;
        }
    }
    return levels;
}

DEVICE Levels right_of(const Levels &levels)
{
    const uint32_t beyond = shuffle(levels.word[0], (thread_x() + 1) & 31);
    Levels right;
    UNROLL
    for (int i = 0; i < WORDS; i++)
        right.word[i] = funnel_shift(levels.word[i], i + 1 < WORDS ? levels.word[(i + 1) % WORDS] : beyond, 16);
    return right;
}

/* Gives the row before `row`, as means of 2x2 if asked. `carried` has what it needs of that row. */
DEVICE Levels undithered(Levels row, Levels &carried, bool undithers)
{
    Levels result = carried;
    if (undithers) {
        const Levels right = right_of(row);
        UNROLL
        for (int i = 0; i < WORDS; i++) {
            row.word[i] += right.word[i];
            result.word[i] = (carried.word[i] + row.word[i]) >> 2 & LEVEL_BITS;
        }
    }
    carried = row;
    return result;
}

/* 1 for each pixel that equals those to its right and below. */
DEVICE Counts flat_pixels(const Levels &row, const Levels &below)
{
    const Levels right = right_of(row);
    uint32_t same[WORDS];
    UNROLL
    for (int i = 0; i < WORDS; i++)
        same[i] = 0x8000 * HALVES - ((row.word[i] ^ right.word[i]) | (row.word[i] ^ below.word[i]));
    return {{pick_bytes(same[0], same[1], 0x7531) >> 7 & BYTES, pick_bytes(same[2], same[3], 0x7531) >> 7 & BYTES}};
}

DEVICE uint32_t sum_across(uint32_t left, uint32_t middle, uint32_t right)
{
    uint32_t sum = middle;
    UNROLL
    for (int i = 1; i <= REACH; i++)
        sum += funnel_shift(left, middle, 8 * i) + funnel_shift(middle, right, 8 * i);
    return sum;
}

DEVICE Levels marked(Levels levels, const Counts &columns, int most_when_busy)
{
    const uint32_t around[] = {shuffle(columns.word[1], (thread_x() - 1) & 31), columns.word[0], columns.word[1],
                               shuffle(columns.word[0], (thread_x() + 1) & 31)};
    UNROLL
    for (int i = 0; i < 2; i++) {
        const uint32_t flat = sum_across(around[i], around[i + 1], around[i + 2]);
        const uint32_t busy = ((0x80 + most_when_busy) * BYTES - flat) & 0x80 * BYTES;
        levels.word[2 * i] |= pick_bytes(busy, 0, 0x1404);
        levels.word[2 * i + 1] |= pick_bytes(busy, 0, 0x3424);
    }
    return levels;
}

DEVICE void write(const CambiPrepareParams &params, int x, int y, const Levels &levels)
{
    const CambiPlane &target = params.target;
    const uint32_t(&words)[WORDS] = levels.word;
    if (params.halves)
        store(indexed(target.levels, y / 2 * target.pitch + x / 2, 2),
              Words2{{pick_bytes(words[0], words[1], 0x5410), pick_bytes(words[2], words[3], 0x5410)}});
    else
        store(indexed(target.levels, y * target.pitch + x, 2), levels);
}

template <typename Row, int Count>
DEVICE void push(Row (&history)[Count], const Row &row)
{
    UNROLL
    for (int i = Count - 1; i > 0; i--)
        history[i] = history[i - 1];
    history[0] = row;
}

KERNEL(KERNEL_NAME, CambiPrepareParams, 32 * CAMBI_PREPARE_WARPS, 4)
{
    const int x = block_x() * CAMBI_STRIP_COLUMNS + (thread_x() - 1) * CAMBI_RUN;
    const int top = (block_y() * CAMBI_PREPARE_WARPS + thread_y()) * CAMBI_STRIP_ROWS;
    if (top >= params.height)
        return;
    const bool writes = thread_x() > 0 && thread_x() < 31 && x < params.width;

    /* Runs to the left of the picture count for nothing, so any will do. */
    const bool whole = params.vectors && larger(x, 0) + CAMBI_RUN <= params.width;
    int offsets[CAMBI_RUN];
    Counts inside = {};
    UNROLL
    for (int i = 0; i < CAMBI_RUN; i++) {
        offsets[i] = picked(params.columns, x + i, params.width) * params.luma.step;
        inside.word[i / 4] |= static_cast<uint32_t>(x >= 0 && x + i < params.width) << 8 * (i % 4);
    }

    Levels carried = {};
    Levels rows[DELAY] = {};
    Counts flats[2 * REACH + 1] = {};
    Counts columns = {};
    UNROLL_BY(1)
    for (int first = top - REACH; first < top + CAMBI_STRIP_ROWS + DELAY; first += ROWS_IN_FLIGHT) {
        DeviceAddress addresses[ROWS_IN_FLIGHT];
        Samples samples[ROWS_IN_FLIGHT];
        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++)
            addresses[i] = row_address(params.luma, picked(params.rows, first + i, params.height));
        if (whole) {
            UNROLL
            for (int i = 0; i < ROWS_IN_FLIGHT; i++)
                samples[i] = load_run<SAMPLE_BYTES, CAMBI_RUN>(addresses[i] + offsets[0]);
        } else {
            UNROLL
            for (int i = 0; i < ROWS_IN_FLIGHT; i++)
                samples[i] = gather(addresses[i], offsets);
        }

        UNROLL
        for (int i = 0; i < ROWS_IN_FLIGHT; i++) {
            push(rows, undithered(levels_of(samples[i], params), carried, params.undithers));
            const int flat_y = first + i - 2;
            Counts flat = flat_pixels(rows[1], rows[0]);
            UNROLL
            for (int k = 0; k < 2; k++) {
                flat.word[k] &= flat_y >= 0 && flat_y < params.height ? inside.word[k] : 0;
                columns.word[k] += flat.word[k] - flats[2 * REACH].word[k];
            }
            push(flats, flat);

            const int y = first + i - DELAY;
            if (y < top || y >= params.height || y & params.halves)
                continue;
            const Levels levels = marked(rows[DELAY - 1], columns, params.most_when_busy);
            if (writes)
                write(params, x, y, levels);
        }
    }
}
