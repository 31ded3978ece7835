/* What the measuring kernels share: reading vectors of codes, and ending a block with its result. */
#pragma once

#include "kernels/lib/device.cuh"
#include "measure.h"

constexpr int WARP_SIZE = 32;
constexpr int VECTOR_BYTES = 16;
constexpr int WARP_BYTES = WARP_SIZE * VECTOR_BYTES;

DEVICE int thread_index()
{
    return thread_y() * WARP_SIZE + thread_x();
}

/* A run-time index would make the compiler copy the parameters to local memory. */
DEVICE MeasuredPlane plane_of_block(const MeasureParams &params)
{
    MeasuredPlane plane = params.planes[0];
    UNROLL
    for (int i = 1; i < 4; i++) {
        if (i < params.plane_count && block_x() >= params.planes[i].first_block)
            plane = params.planes[i];
    }
    return plane;
}

/* Zeros outside the plane, but a row's last vector ends in padding. */
template <int Picture>
DEVICE Words4 load_vector(const MeasuredPlane &plane, int offset, int y)
{
    Words4 vector = {};
    if (offset < plane.row_bytes && y < plane.rows)
        vector = load<Words4>(plane.addresses[Picture] + static_cast<int64_t>(y) * plane.pitches[Picture] + offset);
    return vector;
}

/* For a thread's vectors along a row, which are WARP_BYTES apart. */
template <int Count>
DEVICE void clear_padding(Words4 (&vectors)[Count], const MeasuredPlane &plane, int offset)
{
    const int kept = plane.row_bytes % VECTOR_BYTES;
    if (!kept)
        return;
    UNROLL
    for (int word = 0; word < 4; word++) {
        const int bytes = clamp(kept - 4 * word, 0, 4);
        const uint32_t mask = bytes == 4 ? ~0U : (1U << 8 * bytes) - 1;
        UNROLL
        for (int i = 0; i < Count; i++)
            vectors[i].word[word] &= offset + i * WARP_BYTES + kept == plane.row_bytes ? mask : ~0U;
    }
}

/* Drops unused bits, and sorts the samples so that word i holds only those of lane i % Lanes. */
template <int Bytes, int Lanes>
DEVICE Words4 codes_of(Words4 vector, const MeasureParams &params)
{
    UNROLL
    for (int i = 0; Bytes == 2 && i < 4; i++)
        vector.word[i] = vector.word[i] >> params.shift & params.highest_code * 0x10001;
    UNROLL
    for (int i = 0; Lanes == 2 && i < 4; i += 2) {
        const uint32_t low = vector.word[i];
        vector.word[i] = pick_bytes(low, vector.word[i + 1], Bytes == 1 ? 0x6420 : 0x5410);
        vector.word[i + 1] = pick_bytes(low, vector.word[i + 1], Bytes == 1 ? 0x7531 : 0x7632);
    }
    return vector;
}

template <int Bytes>
DEVICE uint32_t add_codes(uint32_t word, uint32_t sum)
{
    return Bytes == 1 ? dot_bytes(word, 0x01010101, sum) : dot_shorts(word, 0x0101, sum);
}

DEVICE void store_result(const MeasureParams &params, uint64_t first, uint64_t second)
{
    store(params.results + block_x() * sizeof(BlockResult),
          Words4{{static_cast<uint32_t>(first), static_cast<uint32_t>(first >> 32), static_cast<uint32_t>(second),
                  static_cast<uint32_t>(second >> 32)}});
}

/* Stores the sum of what all the block's threads pass. Each half of the first warp adds up one lane. */
DEVICE void store_block_total(const MeasureParams &params, const BlockResult &own)
{
    constexpr int half = WARP_SIZE / 2;
    SHARED(uint64_t, parts, 2 * MEASURE_THREADS);
    parts[thread_index()] = own.lanes[0];
    parts[MEASURE_THREADS + thread_index()] = own.lanes[1];
    barrier();
    if (thread_y())
        return;

    uint64_t total = 0;
    UNROLL
    for (int i = 0; i < MEASURE_THREADS; i += half)
        total += parts[thread_x() / half * MEASURE_THREADS + i + thread_x() % half];
    UNROLL
    for (int distance = half / 2; distance; distance /= 2)
        total += from_lane(total, thread_x() ^ distance);
    const uint64_t second = from_lane(total, half);
    if (!thread_x())
        store_result(params, total, second);
}
