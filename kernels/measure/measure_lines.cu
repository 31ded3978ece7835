/* Finds the bright columns and rows. The first blocks take columns and the others rows, so the picture is read twice,
 * once from the cache, but no block needs another's sums. */
#include "measure.cuh"

constexpr int BATCH = 9; /* loads in flight: enough for the columns of 1080 rows at once */

/* The first warp calls it, with the sum of one line in each thread. */
DEVICE void store_bright_lines(const MeasureParams &params, uint32_t sum, uint32_t length)
{
    const uint32_t bright = vote(sum >= (params.threshold + 1) * length * params.plane_count);
    if (!thread_x())
        store_result(params, bright, 0);
}

/* Goes through up to three planes without a run-time index, which would move the parameters to local memory. */
struct PlaneWalk {
    MeasuredPlane plane, next;
    int left;
};

DEVICE PlaneWalk start_walk(const MeasureParams &params)
{
    return {params.planes[0], params.planes[1], params.plane_count};
}

DEVICE PlaneWalk next_plane(const MeasureParams &params, const PlaneWalk &walk)
{
    return {walk.next, params.planes[2], walk.left - 1};
}

template <int Bytes>
DEVICE void measure_rows(const MeasureParams &params, int top, uint32_t *parts)
{
    uint32_t sum = 0;
    for (PlaneWalk walk = start_walk(params); walk.left; walk = next_plane(params, walk)) {
        const MeasuredPlane &plane = walk.plane;
        for (int offset = thread_x() * VECTOR_BYTES; offset < plane.row_bytes; offset += BATCH * WARP_BYTES) {
            Words4 vectors[BATCH];
            UNROLL
            for (int i = 0; i < BATCH; i++)
                vectors[i] = load_vector<0>(plane, offset + i * WARP_BYTES, top + thread_y());
            clear_padding(vectors, plane, offset);
            UNROLL
            for (int i = 0; i < BATCH; i++) {
                const Words4 codes = codes_of<Bytes, 1>(vectors[i], params);
                UNROLL
                for (int word = 0; word < 4; word++)
                    sum = add_codes<Bytes>(codes.word[word], sum);
            }
        }
    }
    parts[thread_y() * (WARP_SIZE + 1) + thread_x()] = sum;
    barrier();
    if (thread_y())
        return;

    sum = 0;
    UNROLL
    for (int i = 0; i < WARP_SIZE; i++)
        sum += parts[thread_x() % MEASURE_WARPS * (WARP_SIZE + 1) + i];
    store_bright_lines(params, sum, params.planes[0].row_bytes / Bytes);
}

constexpr int STRIP_VECTORS = LINES_STRIP_BYTES / VECTOR_BYTES;
constexpr int STRIP_ROWS = MEASURE_THREADS / STRIP_VECTORS; /* read side by side */
constexpr int PARTS_PITCH = LINES_STRIP_BYTES + 1;

template <int Bytes>
DEVICE void measure_columns(const MeasureParams &params, uint32_t *parts)
{
    constexpr int count = VECTOR_BYTES / Bytes;
    constexpr int per_word = 4 / Bytes;
    const int across = thread_index() % STRIP_VECTORS;
    const int down = thread_index() / STRIP_VECTORS;
    uint32_t sums[count] = {};
    for (PlaneWalk walk = start_walk(params); walk.left; walk = next_plane(params, walk)) {
        const MeasuredPlane &plane = walk.plane;
        const int offset = block_x() * LINES_STRIP_BYTES + across * VECTOR_BYTES;
        for (int y = down; y < plane.rows; y += BATCH * STRIP_ROWS) {
            Words4 vectors[BATCH];
            UNROLL
            for (int i = 0; i < BATCH; i++)
                vectors[i] = load_vector<0>(plane, offset, y + i * STRIP_ROWS);
            UNROLL
            for (int i = 0; i < BATCH; i++) {
                const Words4 codes = codes_of<Bytes, 1>(vectors[i], params);
                UNROLL
                for (int x = 0; x < count; x++)
                    sums[x] = (Bytes == 1 ? dot_bytes : dot_shorts)(codes.word[x / per_word], 1 << 8 * (x % per_word),
                                                                    sums[x]);
            }
        }
    }
    UNROLL
    for (int x = 0; x < count; x++)
        parts[down * PARTS_PITCH + across * count + x] = sums[x];
    barrier();

    /* Each warp folds its share of the rows into the first of them, and then the first warp folds those. */
    const int column = thread_x() % (STRIP_VECTORS * count);
    uint32_t sum = 0;
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row += MEASURE_WARPS)
        sum += thread_x() == column ? parts[(row + thread_y()) * PARTS_PITCH + column] : 0;
    parts[thread_y() * PARTS_PITCH + thread_x()] = sum;
    barrier();
    if (thread_y())
        return;
    UNROLL
    for (int warp = 1; warp < MEASURE_WARPS; warp++)
        sum += parts[warp * PARTS_PITCH + thread_x()];
    store_bright_lines(params, sum, params.planes[0].rows);
}

template <int Bytes>
DEVICE void measure_lines_of(const MeasureParams &params, uint32_t *parts)
{
    const int strips = (params.planes[0].row_bytes + LINES_STRIP_BYTES - 1) / LINES_STRIP_BYTES;
    if (block_x() < strips)
        measure_columns<Bytes>(params, parts);
    else
        measure_rows<Bytes>(params, (block_x() - strips) * MEASURE_WARPS, parts);
}

KERNEL(KERNEL_NAME, MeasureParams, MEASURE_THREADS, 1024 / MEASURE_THREADS)
{
    SHARED(uint32_t, parts, STRIP_ROWS * PARTS_PITCH);
    if (params.bytes == 1)
        measure_lines_of<1>(params, parts);
    else
        measure_lines_of<2>(params, parts);
}
