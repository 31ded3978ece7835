/* The walk over two pictures that blends and transitions share. */
#pragma once

#include "kernels/lib/samples.cuh"
#include "kernels/lib/unaligned.cuh"
#include "pairs.h"

/* A thread's samples in one lane: across, and then down. */
#define LANE_COLUMNS(bytes) (4 / (bytes))
#define LANE_SAMPLES(bytes) (PAIR_ROWS * LANE_COLUMNS(bytes))

/* The pixel that a sample goes with: the first of those that share it. */
DEVICE int pixel_of(const PlanePair &plane, int sample)
{
    return sample >> plane.pixel_shift << plane.shift_x;
}

DEVICE int pair_vector()
{
    return block_x() * PAIR_THREADS_X + thread_x();
}

DEVICE int pair_top()
{
    return (block_y() * PAIR_THREADS_Y + thread_y()) * PAIR_ROWS;
}

/* Moves the codes of 16-bit samples to the low bits. */
template <int Bytes>
DEVICE Words4 plain_codes(const PicturePair &pair, Words4 vector)
{
    UNROLL
    for (int i = 0; Bytes == 2 && i < 4; i++)
        vector.word[i] = vector.word[i] >> pair.shift & pair.highest * 0x10001;
    return vector;
}

template <int Bytes>
DEVICE Words4 stored_codes(const PicturePair &pair, Words4 vector)
{
    UNROLL
    for (int i = 0; Bytes == 2 && i < 4; i++)
        vector.word[i] <<= pair.shift;
    return vector;
}

/* Sample 4 * column + lane, plus whole_origin. */
template <int Bytes>
DEVICE float raised_sample(const Words4 &vector, int column, int lane)
{
    if constexpr (Bytes == 1)
        return as_float(pick_bytes(vector.word[column], whole_origin_bits, 0x7440 + lane));
    const uint32_t word = either(lane & 2, vector.word[2 * column % 4], vector.word[(2 * column + 1) % 4]);
    return as_float(pick_bytes(word, whole_origin_bits, 0x7410 + 0x22 * (lane & 1)));
}

/* Once this has been done for each lane in turn, the low bits of each `code` are in their place. */
template <int Bytes>
DEVICE void push_code(Words4 &vector, int column, uint32_t code)
{
    if constexpr (Bytes == 1) {
        vector.word[column] = pick_bytes(vector.word[column], code, 0x4321);
    } else {
        vector.word[2 * column] = pick_bytes(vector.word[2 * column], vector.word[2 * column + 1], 0x5432);
        vector.word[2 * column + 1] = pick_bytes(vector.word[2 * column + 1], code, 0x5432);
    }
}

/* Calls combine(lane, first, second, codes) for each lane. That is a real loop, so a kernel can choose what to do by
 * the component, and its code is there only once. A second picture without an address reads as 0. */
template <int Bytes, typename Combine>
DEVICE void combine_pair(const PicturePair &pair, Combine combine)
{
    constexpr int columns = LANE_COLUMNS(Bytes);
    constexpr int count = LANE_SAMPLES(Bytes);
    const PlanePair &plane = pair.planes[block_z()];
    const int left = pair_vector() * VECTOR_ALIGNMENT;
    const int top = pair_top();
    if (left >= plane.row_bytes || top >= plane.rows)
        return;
    Words4 sources[2][PAIR_ROWS] = {};
    UNROLL
    for (int i = 0; i < 2 * PAIR_ROWS; i++) {
        const SampleGrid &grid = plane.sources[i / PAIR_ROWS];
        if (i < PAIR_ROWS || grid.address)
            sources[i / PAIR_ROWS][i % PAIR_ROWS] =
                load<Words4>(row_address(grid, smaller(top + i % PAIR_ROWS, plane.rows - 1)) + left);
    }
    UNROLL
    for (int i = 0; i < 2 * PAIR_ROWS; i++)
        sources[i % 2][i / 2] = plain_codes<Bytes>(pair, sources[i % 2][i / 2]);

    Words4 results[PAIR_ROWS] = {};
    UNROLL_BY(1)
    for (int lane = 0; lane < 4; lane++) {
        /* Adding 0 hides that it is uniform, or each sample would get its own copy of the selector. */
        const int own_lane = lane + (left >> 30);
        float first[count];
        float second[count];
        uint32_t codes[count];
        UNROLL
        for (int i = 0; i < count; i++) {
            first[i] = raised_sample<Bytes>(sources[0][i / columns], i % columns, own_lane) - whole_origin;
            second[i] = raised_sample<Bytes>(sources[1][i / columns], i % columns, own_lane) - whole_origin;
        }
        combine(lane, first, second, codes);
        UNROLL
        for (int i = 0; i < count; i++)
            push_code<Bytes>(results[i / columns], i % columns, codes[i]);
    }
    UNROLL
    for (int row = 0; row < PAIR_ROWS; row++) {
        if (top + row < plane.rows)
            store_part(row_address(plane.target, top + row) + left, stored_codes<Bytes>(pair, results[row]), 0,
                       plane.row_bytes - left);
    }
}
