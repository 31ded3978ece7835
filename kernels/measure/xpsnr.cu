/* XPSNR's sums. A block's edges fall anywhere in a vector, so neighbours may load the same one and each use a part. */
#include "measure.cuh"
#include "xpsnr.h"

constexpr int WORD_SAMPLES = 4 / SAMPLE_BYTES;
constexpr int CELL_BYTES = CELL_SIDE * SAMPLE_BYTES;
constexpr int VECTOR_CELLS = VECTOR_BYTES / CELL_BYTES;
constexpr int WINDOW_SIDE = 3 * CELL_SIDE;

enum Sum { FIRST_ERROR, SECOND_ERROR, THIRD_ERROR, SPATIAL, TEMPORAL, SUM_COUNT };

/* A block's bytes and rows in a plane. A thread takes the vector at `offset` in every `step`-th row. */
struct Share {
    int left, right, top, bottom;
    int offset, first, step;
};

DEVICE Share share_of(const XpsnrPlane &plane)
{
    Share share;
    share.left = block_x() * plane.block_bytes;
    share.right = smaller(share.left + plane.block_bytes, plane.row_bytes);
    share.top = block_y() * plane.block_rows;
    share.bottom = smaller(share.top + plane.block_rows, plane.rows);
    const int start = share.left & -VECTOR_BYTES;
    const int across = (share.right - start + VECTOR_BYTES - 1) / VECTOR_BYTES;
    share.offset = start + thread_index() % across * VECTOR_BYTES;
    share.first = thread_index() / across;
    share.step = MEASURE_THREADS / across;
    /* The threads that do not fill a row of vectors rest. */
    if (share.first == share.step)
        share.bottom = share.top;
    return share;
}

/* Bits `begin` to `end`, of the lowest 16. */
DEVICE uint32_t bits_between(int begin, int end)
{
    return ((1U << clamp(end, 0, 16)) - 1) & ~0U << clamp(begin, 0, 16);
}

DEVICE uint32_t codes_in(const XpsnrParams &params, uint32_t word)
{
    return SAMPLE_BYTES == 1 ? word : word >> params.shift & params.highest_code * 0x10001;
}

/* Even samples go to the first lane, and odd ones to the second. */
DEVICE void add_squared_errors(const XpsnrParams &params, const Words4 (&pair)[2], uint32_t kept_bytes,
                               BlockResult &total)
{
    uint32_t narrow[2] = {};
    UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t mask = ((kept_bytes >> 4 * i & 15) * 0x00204081 & 0x01010101) * 0xFF;
        if (SAMPLE_BYTES == 1) {
            const uint32_t distances = byte_distances(pair[0].word[i], pair[1].word[i]);
            narrow[0] = dot_bytes(distances & mask & 0x00FF00FF, distances, narrow[0]);
            narrow[1] = dot_bytes(distances & mask & 0xFF00FF00, distances, narrow[1]);
        } else {
            const uint32_t a = codes_in(params, pair[0].word[i]) & mask;
            const uint32_t b = codes_in(params, pair[1].word[i]) & mask;
            const uint32_t even = add_distance(a & 0xFFFF, b & 0xFFFF, 0);
            const uint32_t odd = add_distance(a >> 16, b >> 16, 0);
            total.lanes[0] += static_cast<uint64_t>(even) * even;
            total.lanes[1] += static_cast<uint64_t>(odd) * odd;
        }
    }
    total.lanes[0] += narrow[0];
    total.lanes[1] += narrow[1];
}

DEVICE BlockResult squared_errors(const XpsnrParams &params, const XpsnrPlane &plane)
{
    constexpr int batch = 4; /* so that eight loads are in flight */
    const Share share = share_of(plane);
    const uint32_t kept_bytes = bits_between(share.left - share.offset, share.right - share.offset);
    BlockResult total = {};
    UNROLL_BY(1)
    for (int top = share.top + share.first; top < share.bottom; top += batch * share.step) {
        Words4 pairs[batch][2] = {};
        UNROLL
        for (int i = 0; i < batch; i++) {
            const int y = top + i * share.step;
            if (y < share.bottom) {
                pairs[i][0] = load<Words4>(indexed(plane.addresses[0] + share.offset, y, plane.pitches[0]));
                pairs[i][1] = load<Words4>(indexed(plane.addresses[1] + share.offset, y, plane.pitches[1]));
            }
        }
        UNROLL
        for (int i = 0; i < batch; i++)
            add_squared_errors(params, pairs[i], kept_bytes, total);
    }
    return total;
}

/* A vector, with a word on each side. */
struct Row {
    uint32_t word[6];
};

/* Past the picture's edge it has other samples, which reach only sums that are dropped. */
DEVICE Row load_row(const XpsnrParams &params, int offset, int y)
{
    const XpsnrPlane &plane = params.planes[0];
    const DeviceAddress address = indexed(plane.addresses[0] + offset, clamp(y, 0, plane.rows - 1), plane.pitches[0]);
    const Words4 vector = load<Words4>(address);
    Row row = {{0, vector.word[0], vector.word[1], vector.word[2], vector.word[3], 0}};
    if (offset)
        row.word[0] = load<uint32_t>(address - 4);
    if (offset + VECTOR_BYTES < plane.row_bytes)
        row.word[5] = load<uint32_t>(address + VECTOR_BYTES);
    UNROLL
    for (uint32_t &word : row.word)
        word = codes_in(params, word);
    return row;
}

/* Adds the samples from the vector's `x`-th on, each times a byte of `taps`. Once unrolled, only the products remain.
 */
DEVICE uint32_t add_taps(const Row &row, int x, uint64_t taps, uint32_t sum)
{
    const int start = x + WORD_SAMPLES;
    const uint64_t placed = taps << 8 * (start % WORD_SAMPLES);
    UNROLL
    for (int i = 0; i < 8 / WORD_SAMPLES; i++) {
        const uint32_t weights = placed >> 8 * WORD_SAMPLES * i & (SAMPLE_BYTES == 1 ? ~0U : 0xFFFF);
        if (!weights)
            continue;
        const uint32_t word = row.word[start / WORD_SAMPLES + i];
        sum = SAMPLE_BYTES == 1 ? dot_bytes(word, weights, sum) : dot_shorts(word, weights, sum);
    }
    return sum;
}

/* The high-pass filter is 12 times a cell, less these rows of weights on the samples around it. */
DEVICE uint64_t surround_taps(int row)
{
    const int from_edge = smaller(row, WINDOW_SIDE - 1 - row);
    if (CELL_SIDE == 1)
        return from_edge ? 0x020002 : 0x010201;
    return from_edge == 2 ? 0x010300000301 : from_edge ? 0x010203030201 : 0x000101010100;
}

DEVICE int cell_in(const Words4 &cells, int index)
{
    return cells.word[index * CELL_BYTES / 4] >> 8 * (index * CELL_BYTES % 4) & ~0U >> (32 - 8 * CELL_BYTES);
}

DEVICE Words4 load_cells(DeviceAddress cells, uint32_t place)
{
    return cells ? load<Words4>(cells + place) : Words4{};
}

/* Returns the cells of a vector. The sets have a bit for each of them that counts. */
DEVICE Words4 add_activity(const Row (&rows)[WINDOW_SIDE], const Words4 (&earlier)[2], uint32_t spatial_set,
                           uint32_t temporal_set, uint64_t (&sums)[SUM_COUNT])
{
    Words4 cells = {};
    int spatial = 0;
    int temporal = 0;
    UNROLL
    for (int i = 0; i < VECTOR_CELLS; i++) {
        uint32_t cell = 0;
        uint32_t surround = 0;
        UNROLL
        for (int y = 0; y < WINDOW_SIDE; y++) {
            surround = add_taps(rows[y], (i - 1) * CELL_SIDE, surround_taps(y), surround);
            if (y / CELL_SIDE == 1)
                cell = add_taps(rows[y], i * CELL_SIDE, CELL_SIDE == 1 ? 0x01 : 0x0101, cell);
        }
        cells.word[i * CELL_BYTES / 4] += cell << 8 * (i * CELL_BYTES % 4);
        const int expected = 2 * cell_in(earlier[0], i) - cell_in(earlier[1], i);
        spatial = either(spatial_set >> i & 1, spatial, add_distance(12 * cell, surround, spatial));
        temporal = either(temporal_set >> i & 1, temporal, add_distance(cell, expected, temporal));
    }
    sums[SPATIAL] += spatial;
    sums[TEMPORAL] += temporal;
    return cells;
}

/* Columns and rows are of whole cells here. */
DEVICE void sum_activity(const XpsnrParams &params, uint64_t (&sums)[SUM_COUNT])
{
    const XpsnrPlane &plane = params.planes[0];
    const Share share = share_of(plane);
    const int column = share.offset / CELL_BYTES;
    const uint32_t own = bits_between(share.left / CELL_BYTES - column, share.right / CELL_BYTES - column);
    const uint32_t inner = own & bits_between(1 - column, plane.row_bytes / CELL_BYTES - 1 - column);
    UNROLL_BY(1)
    for (int y = share.top / CELL_SIDE + share.first; y < share.bottom / CELL_SIDE; y += share.step) {
        const uint32_t place = y * params.cells_pitch + share.offset;
        const Words4 earlier[2] = {load_cells(params.earlier_cells[0], place),
                                   load_cells(params.earlier_cells[1], place)};
        Row rows[WINDOW_SIDE];
        UNROLL
        for (int i = 0; i < WINDOW_SIDE; i++)
            rows[i] = load_row(params, share.offset, (y - 1) * CELL_SIDE + i);
        const bool is_inner = y > 0 && y < plane.rows / CELL_SIDE - 1;
        const Words4 cells = add_activity(rows, earlier, is_inner ? inner : 0, own, sums);
        if (share.offset >= share.left)
            store(params.cells + place, cells);
    }
}

/* A warp adds up each sum. They then go to the host together, since each write there is a transfer of its own. */
DEVICE void store_sums(const XpsnrParams &params, const uint64_t (&sums)[SUM_COUNT])
{
    SHARED(uint64_t, parts, SUM_COUNT * MEASURE_THREADS);
    SHARED(uint32_t, words, sizeof(XpsnrSums) / 4);
    UNROLL
    for (int i = 0; i < SUM_COUNT; i++)
        parts[i * MEASURE_THREADS + thread_index()] = sums[i];
    barrier();

    const int sum = thread_y();
    if (sum < SUM_COUNT) {
        uint64_t total = 0;
        UNROLL
        for (int i = 0; i < MEASURE_THREADS; i += WARP_SIZE)
            total += parts[sum * MEASURE_THREADS + i + thread_x()];
        UNROLL
        for (int distance = WARP_SIZE / 2; distance; distance /= 2)
            total += from_lane(total, thread_x() ^ distance);
        if (sum < SPATIAL && thread_x() < 2)
            words[2 * sum + thread_x()] = static_cast<uint32_t>(total >> 32 * thread_x());
        else if (!thread_x())
            words[SPATIAL + sum] = as_bits(static_cast<float>(total));
    }
    barrier();

    const int first = 4 * thread_index();
    if (thread_index() < 2)
        store(params.results + (block_y() * grid_width() + block_x()) * sizeof(XpsnrSums) + first * sizeof(uint32_t),
              Words4{{words[first], words[first + 1], words[first + 2], words[first + 3]}});
}

KERNEL(KERNEL_NAME, XpsnrParams, MEASURE_THREADS, 1024 / MEASURE_THREADS)
{
    uint64_t sums[SUM_COUNT] = {};
    const BlockResult first = squared_errors(params, params.planes[0]);
    sums[FIRST_ERROR] = first.lanes[0] + first.lanes[1];
    /* The samples that were just loaded are still in the cache. */
    sum_activity(params, sums);
    if (params.plane_count > 1) {
        const BlockResult second = squared_errors(params, params.planes[1]);
        sums[SECOND_ERROR] = second.lanes[0];
        sums[THIRD_ERROR] = second.lanes[1];
    }
    if (params.plane_count > 2) {
        const BlockResult third = squared_errors(params, params.planes[2]);
        sums[SECOND_ERROR] += sums[THIRD_ERROR];
        sums[THIRD_ERROR] = third.lanes[0] + third.lanes[1];
    }
    store_sums(params, sums);
}
