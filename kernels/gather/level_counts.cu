/* LEVEL_COUNTS. A warp takes whole rows.
 *
 * Each level has a counter in each bank of shared memory, and a warp's threads always use different banks, so a flat
 * picture is as fast as any other. Even banks count even samples: odd threads take each pair in reverse.
 */
#include "kernels/measure/measure.cuh"

constexpr int BATCH = 4; /* loads in flight */

DEVICE void count_vector(uint32_t *counts, const Words4 &vector, int low_bits)
{
    UNROLL
    for (int word = 0; word < 4; word++) {
        const uint32_t levels = SAMPLE_BYTES == 1 ? vector.word[word] : vector.word[word] >> low_bits;
        UNROLL
        for (int i = 0; i < 4 / SAMPLE_BYTES; i++) {
            const uint32_t level = pick_bytes(levels, 0, 0x4440 + (i ^ (thread_x() & 1)) * SAMPLE_BYTES);
            atomic_add_shared(counts + (thread_x() ^ (i & 1)) + level * WARP_SIZE, 1);
        }
    }
}

DEVICE void count_rows(uint32_t *counts, const MeasureParams &params, const MeasuredPlane &plane)
{
    const int low_bits = params.shift + count_bits(params.highest_code) - 8;
    const int top = (block_x() - plane.first_block) * MEASURE_WARPS + thread_y();
    UNROLL_BY(1)
    for (int y = top; y < plane.rows; y += plane.blocks * MEASURE_WARPS) {
        UNROLL_BY(1)
        for (int offset = thread_x() * VECTOR_BYTES; offset < plane.row_bytes; offset += BATCH * WARP_BYTES) {
            Words4 vectors[BATCH];
            UNROLL
            for (int i = 0; i < BATCH; i++)
                vectors[i] = load_vector<0>(plane, offset + i * WARP_BYTES, y);
            clear_padding(vectors, plane, offset);
            UNROLL
            for (int i = 0; i < BATCH; i++) {
                if (offset + i * WARP_BYTES < plane.row_bytes)
                    count_vector(counts, vectors[i], low_bits);
            }
        }
    }
}

DEVICE void add_level(const uint32_t *counts, const MeasureParams &params, const MeasuredPlane &plane, int level)
{
    /* The padding of rows was counted as zeros. */
    const int padding = (-plane.row_bytes & (VECTOR_BYTES - 1)) / SAMPLE_BYTES * plane.rows;
    const uint32_t excess = !level && block_x() == plane.first_block ? padding >> (plane.lanes - 1) : 0;
    uint32_t sums[2] = {};
    UNROLL
    for (int i = 0; i < WARP_SIZE; i++)
        sums[i % 2] += counts[level * WARP_SIZE + (thread_x() ^ i)];
    const uint32_t even = either(thread_x() & 1, sums[0], sums[1]);
    const uint32_t odd = either(thread_x() & 1, sums[1], sums[0]);
    const DeviceAddress address = indexed(params.results, plane.first_lane * LEVELS + level, sizeof(uint32_t));
    atomic_add_32(address, even + either(plane.lanes == 1, 0, odd) - excess);
    if (plane.lanes == 2)
        atomic_add_32(address + LEVELS * sizeof(uint32_t), odd - excess);
}

KERNEL(KERNEL_NAME, MeasureParams, MEASURE_THREADS, 1024 / MEASURE_THREADS)
{
    SHARED(uint32_t, counts, LEVELS * WARP_SIZE);
    const MeasuredPlane plane = plane_of_block(params);
    UNROLL
    for (int i = 0; i < LEVELS * WARP_SIZE; i += MEASURE_THREADS)
        counts[i + thread_index()] = 0;
    barrier();
    count_rows(counts, params, plane);
    barrier();
    for (int level = thread_index(); level < LEVELS; level += MEASURE_THREADS)
        add_level(counts, params, plane, level);
}
