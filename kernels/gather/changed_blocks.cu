/* CHANGED_BLOCKS. A thread sums four cells of 4x4 samples at a time. A block is a cell, the one to its right, which may
 * be the next thread's, and the two above those. */
#include "kernels/measure/measure.cuh"

constexpr int CELL = 4;
constexpr int FIRST_COLUMN = 8;

/* The top 8 bits of 16 samples. */
template <int Picture>
DEVICE Words4 load_levels(const MeasureParams &params, const MeasuredPlane &plane, int first, int y)
{
    const Words4 left = load_vector<Picture>(plane, first * SAMPLE_BYTES, y);
    if (SAMPLE_BYTES == 1)
        return left;
    const Words4 halves[] = {left, load_vector<Picture>(plane, first * SAMPLE_BYTES + VECTOR_BYTES, y)};
    const int low_bits = params.shift + count_bits(params.highest_code) - 8;
    Words4 levels;
    UNROLL
    for (int i = 0; i < 4; i++)
        levels.word[i] = pick_bytes(halves[i / 2].word[i % 2 * 2] >> low_bits,
                                    halves[i / 2].word[i % 2 * 2 + 1] >> low_bits, 0x6420);
    return levels;
}

/* The error of each cell together with the one to its right. Word i is of lane i % Lanes. */
template <int Lanes>
DEVICE Words4 half_blocks(const MeasureParams &params, const MeasuredPlane &plane, int first, int top)
{
    Words4 rows[CELL][2];
    UNROLL
    for (int y = 0; y < CELL; y++) {
        rows[y][0] = load_levels<0>(params, plane, first, top + y);
        rows[y][1] = load_levels<1>(params, plane, first, top + y);
    }
    uint32_t cells[4 + Lanes] = {};
    UNROLL
    for (int y = 0; y < CELL; y++) {
        const Words4 a = codes_of<1, Lanes>(rows[y][0], params);
        const Words4 b = codes_of<1, Lanes>(rows[y][1], params);
        UNROLL
        for (int i = 0; i < 4; i++)
            cells[i] = add_byte_distances(a.word[i], b.word[i], cells[i]);
    }
    UNROLL
    for (int i = 0; i < Lanes; i++)
        cells[4 + i] = shuffle(cells[i], (thread_x() + 1) % WARP_SIZE);
    Words4 halves;
    UNROLL
    for (int i = 0; i < 4; i++)
        halves.word[i] = cells[i] + cells[i + Lanes];
    return halves;
}

template <int Lanes>
DEVICE BlockResult count_tile(const MeasureParams &params, const MeasuredPlane &plane)
{
    const uint32_t samples = plane.row_bytes / SAMPLE_BYTES;
    const uint32_t tiles_across = (samples + CHANGE_TILE_SAMPLES - 1) / CHANGE_TILE_SAMPLES;
    const uint32_t tile = (block_x() - plane.first_block) * MEASURE_WARPS + thread_y();
    const int first = static_cast<int>(tile % tiles_across) * CHANGE_TILE_SAMPLES + thread_x() * VECTOR_BYTES;
    const int top = static_cast<int>(tile / tiles_across) * CHANGE_TILE_ROWS * CELL;
    const int last = smaller(top + CHANGE_TILE_ROWS * CELL, plane.rows - CELL);

    uint32_t counts[4] = {};
    Words4 above = {};
    UNROLL_BY(1)
    for (int y = top; y <= last; y += CELL) {
        const Words4 below = half_blocks<Lanes>(params, plane, first, y);
        UNROLL
        for (int i = 0; i < 4; i++) {
            const int error = static_cast<int>(above.word[i] + below.word[i]);
            counts[i] += either(y > top, 0, either(error > params.limits[1], error > params.limits[0], GREAT_CHANGE));
        }
        above = below;
    }
    /* The last thread only serves the one before it. */
    BlockResult total = {};
    UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t x = first / Lanes + i / Lanes * CELL;
        const bool fits = thread_x() < WARP_SIZE - 1 && x >= FIRST_COLUMN && x + 2 * CELL <= samples / Lanes;
        total.lanes[i % Lanes] += either(fits, 0, counts[i]);
    }
    return total;
}

KERNEL(KERNEL_NAME, MeasureParams, MEASURE_THREADS, 1024 / SAMPLE_BYTES / MEASURE_THREADS)
{
    const MeasuredPlane plane = plane_of_block(params);
    store_block_total(params, plane.lanes == 1 ? count_tile<1>(params, plane) : count_tile<2>(params, plane));
}
