/* SSIM over 8x8 windows that start 4 samples apart, each made of four 4x4 cells. A thread walks down a column of
 * vectors and gets the cells on its right from the next thread, so a warp's last thread has no windows of its own. */
#include "measure.cuh"

constexpr int CELLS = 4 / SAMPLE_BYTES; /* in a vector; cell i belongs to lane i % Lanes */

#if SAMPLE_BYTES == 1
typedef uint32_t Wide;
#else
typedef uint64_t Wide;
#endif

/* Sums over samples a and b of the two pictures. */
struct Moments {
    uint32_t a, b;
    Wide squares, products;
};

DEVICE Moments operator+(const Moments &x, const Moments &y)
{
    return {x.a + y.a, x.b + y.b, x.squares + y.squares, x.products + y.products};
}

DEVICE Wide add_products(uint32_t a, uint32_t b, Wide sum)
{
    if (SAMPLE_BYTES == 1)
        return dot_bytes(a, b, sum);
    return sum + static_cast<Wide>(a & 0xFFFF) * (b & 0xFFFF) + static_cast<Wide>(a >> 16) * (b >> 16);
}

DEVICE Moments from_next_thread(const Moments &own)
{
    const int next = thread_x() + 1;
    return {from_lane(own.a, next), from_lane(own.b, next), from_lane(own.squares, next),
            from_lane(own.products, next)};
}

/* For each cell of a vector, the sums over it and the cell on its right. */
template <int Lanes>
DEVICE void read_cell_pairs(const MeasureParams &params, const MeasuredPlane &plane, int offset, int top,
                            Moments (&pairs)[CELLS])
{
    Words4 rows[4][2];
    UNROLL
    for (int y = 0; y < 4; y++) {
        rows[y][0] = load_vector<0>(plane, offset, top + y);
        rows[y][1] = load_vector<1>(plane, offset, top + y);
    }

    Moments cells[CELLS + Lanes] = {};
    UNROLL
    for (int y = 0; y < 4; y++) {
        const Words4 first = codes_of<SAMPLE_BYTES, Lanes>(rows[y][0], params);
        const Words4 second = codes_of<SAMPLE_BYTES, Lanes>(rows[y][1], params);
        UNROLL
        for (int i = 0; i < 4; i++) {
            Moments &cell = cells[i / Lanes / SAMPLE_BYTES * Lanes + i % Lanes];
            const uint32_t a = first.word[i];
            const uint32_t b = second.word[i];
            cell = {add_codes<SAMPLE_BYTES>(a, cell.a), add_codes<SAMPLE_BYTES>(b, cell.b),
                    add_products(a, a, add_products(b, b, cell.squares)), add_products(a, b, cell.products)};
        }
    }
    UNROLL
    for (int lane = 0; lane < Lanes; lane++)
        cells[CELLS + lane] = from_next_thread(cells[lane]);
    UNROLL
    for (int i = 0; i < CELLS; i++)
        pairs[i] = cells[i] + cells[i + Lanes];
}

/* SSIM is (1 - p)(1 - q), where p and q compare the means and the structure. Their numerators are exact integers, so
 * equal windows give exactly 0 and similar ones lose no precision. The constants are scaled as FFmpeg's are. */
DEVICE float dissimilarity(const Moments &window, float peak)
{
    const Wide a = window.a;
    const Wide b = window.b;
    const Wide brightness = a * a + b * b;
    const Wide brightness_error = brightness - 2 * a * b;
    const Wide variance = 64 * window.squares - brightness;
    const Wide error_variance = 64 * (window.squares - 2 * window.products) - brightness_error;
    const float p = brightness_error * fast_reciprocal(brightness + round_down(0.0001F * 64 * peak * peak + 0.5F));
    const float q = error_variance * fast_reciprocal(variance + round_down(0.0009F * 64 * 63 * peak * peak + 0.5F));
    return p + q * (1 - p);
}

template <int Lanes>
DEVICE BlockResult sum_tile(const MeasureParams &params, const MeasuredPlane &plane)
{
    const int tile = (block_x() - plane.first_block) * MEASURE_WARPS + thread_y();
    const int tiles_across = (plane.row_bytes + SSIM_TILE_BYTES - 1) / SSIM_TILE_BYTES;
    const int offset = tile % tiles_across * SSIM_TILE_BYTES + thread_x() * VECTOR_BYTES;
    const int top = tile / tiles_across * SSIM_TILE_ROWS;
    const int end = smaller(top + SSIM_TILE_ROWS + 1, plane.rows / 4);
    const int first_cell = offset / VECTOR_BYTES * CELLS;
    const int cells_with_windows = (plane.row_bytes / (4 * SAMPLE_BYTES * Lanes) - 1) * Lanes;
    const int windows = thread_x() == WARP_SIZE - 1 ? 0 : cells_with_windows - first_cell;

    float sums[2] = {};
    Moments above[CELLS] = {};
    UNROLL_BY(1)
    for (int row = top; row < end; row++) {
        Moments pairs[CELLS];
        read_cell_pairs<Lanes>(params, plane, offset, 4 * row, pairs);
        UNROLL
        for (int i = 0; i < CELLS; i++) {
            if (row > top && i < windows)
                sums[i % Lanes] += dissimilarity(above[i] + pairs[i], params.highest_code);
            above[i] = pairs[i];
        }
    }
    return {{static_cast<uint64_t>(sums[0] * SSIM_UNIT), static_cast<uint64_t>(sums[1] * SSIM_UNIT)}};
}

KERNEL(KERNEL_NAME, MeasureParams, MEASURE_THREADS, 512 / MEASURE_THREADS)
{
    const MeasuredPlane plane = plane_of_block(params);
    store_block_total(params, plane.lanes == 1 ? sum_tile<1>(params, plane) : sum_tile<2>(params, plane));
}
