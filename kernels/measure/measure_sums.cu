/* Quantities that are a sum over single samples. A warp takes whole rows. */
#include "measure.cuh"

/* Four bytes' worth. A row of them cannot overflow 32 bits. */
template <Quantity Summed>
DEVICE uint32_t add_bytes(uint32_t a, uint32_t b, uint32_t threshold, uint32_t sum)
{
    if (Summed == ABSOLUTE_ERROR)
        return add_byte_distances(a, b, sum);
    if (Summed == SQUARED_ERROR)
        return dot_bytes(a, a, dot_bytes(b, b, sum)) - 2 * dot_bytes(a, b, 0);
    /* A bright byte is one nearer to the next code up than to the threshold, and a dark one is one further. */
    const uint32_t next = smaller(static_cast<int>(threshold) + 1, 255);
    const uint32_t to_threshold = add_byte_distances(a, threshold * 0x01010101, 4 * (next - threshold));
    return sum + (to_threshold - add_byte_distances(a, next * 0x01010101, 0)) / 2;
}

template <Quantity Summed>
DEVICE uint64_t term_of_shorts(uint32_t a, uint32_t b, uint32_t threshold)
{
    const uint32_t distance = a > b ? a - b : b - a;
    return Summed == BRIGHT_SAMPLES ? a > threshold : Summed == ABSOLUTE_ERROR ? distance : distance * distance;
}

template <Quantity Summed, int Bytes, int Lanes>
DEVICE void add_vectors(const MeasureParams &params, Words4 first, Words4 second, BlockResult &total)
{
    first = codes_of<Bytes, Lanes>(first, params);
    second = codes_of<Bytes, Lanes>(second, params);
    uint32_t narrow[Lanes] = {};
    UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t a = first.word[i];
        const uint32_t b = second.word[i];
        if (Bytes == 1)
            narrow[i % Lanes] = add_bytes<Summed>(a, b, params.threshold, narrow[i % Lanes]);
        else
            total.lanes[i % Lanes] += term_of_shorts<Summed>(a & 0xFFFF, b & 0xFFFF, params.threshold) +
                                      term_of_shorts<Summed>(a >> 16, b >> 16, params.threshold);
    }
    UNROLL
    for (int lane = 0; lane < Lanes; lane++)
        total.lanes[lane] += narrow[lane];
}

template <Quantity Summed, int Bytes, int Lanes>
DEVICE BlockResult sum_rows(const MeasureParams &params, const MeasuredPlane &plane)
{
    constexpr bool compares = Summed != BRIGHT_SAMPLES;
    constexpr int batch = compares ? 4 : 8; /* so that eight loads are in flight */
    BlockResult total = {};
    const int top = (block_x() - plane.first_block) * MEASURE_WARPS + thread_y();
    UNROLL_BY(1)
    for (int y = top; y < plane.rows; y += plane.blocks * MEASURE_WARPS) {
        UNROLL_BY(1)
        for (int offset = thread_x() * VECTOR_BYTES; offset < plane.row_bytes; offset += batch * WARP_BYTES) {
            Words4 first[batch];
            Words4 second[batch] = {};
            UNROLL
            for (int i = 0; i < batch; i++) {
                first[i] = load_vector<0>(plane, offset + i * WARP_BYTES, y);
                if (compares)
                    second[i] = load_vector<1>(plane, offset + i * WARP_BYTES, y);
            }
            clear_padding(first, plane, offset);
            if (compares)
                clear_padding(second, plane, offset);
            UNROLL
            for (int i = 0; i < batch; i++)
                add_vectors<Summed, Bytes, Lanes>(params, first[i], second[i], total);
        }
    }
    return total;
}

template <int Bytes>
DEVICE BlockResult sum_plane(const MeasureParams &params, const MeasuredPlane &plane)
{
    if (params.quantity == BRIGHT_SAMPLES)
        return sum_rows<BRIGHT_SAMPLES, Bytes, 1>(params, plane);
    /* Only squared errors are wanted for each component; the other sums leave a plane's total in its first lane. */
    if (params.quantity == ABSOLUTE_ERROR)
        return sum_rows<ABSOLUTE_ERROR, Bytes, 1>(params, plane);
    return plane.lanes == 1 ? sum_rows<SQUARED_ERROR, Bytes, 1>(params, plane)
                            : sum_rows<SQUARED_ERROR, Bytes, 2>(params, plane);
}

KERNEL(KERNEL_NAME, MeasureParams, MEASURE_THREADS, 1024 / MEASURE_THREADS)
{
    store_block_total(params, sum_plane<SAMPLE_BYTES>(params, plane_of_block(params)));
}
