#include "reading.cuh"

#define BATCH 8 /* loads in flight */

DEVICE void sum_row(const SummedAreaParams &params, int y)
{
    const FormulaSource &source = params.source;
    uint32_t before = 0;
    for (int left = 0; left < source.width; left += 32 * BATCH) {
        const int first = left + thread_x() * BATCH;
        uint32_t sums[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            sums[i] = code_at(source.grid, params.coding, smaller(first + i, source.width - 1), y);
        UNROLL
        for (int i = 1; i < BATCH; i++)
            sums[i] += sums[i - 1];
        uint32_t total = sums[BATCH - 1];
        UNROLL
        for (int distance = 1; distance < 32; distance *= 2) {
            const uint32_t earlier = shuffle(total, (thread_x() - distance) & 31);
            total += thread_x() >= distance ? earlier : 0;
        }
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            if (first + i < source.width)
                store_unsigned<4>(indexed(params.row_sums, y * source.width + first + i, 4),
                                  before + total - sums[BATCH - 1] + sums[i]);
        }
        before += shuffle(total, 31);
    }
}

DEVICE void sum_column(const SummedAreaParams &params, int x)
{
    const FormulaSource &source = params.source;
    double total = 0;
    for (int top = 0; top < source.height; top += 2 * BATCH) {
        uint32_t sums[2 * BATCH];
        UNROLL
        for (int i = 0; i < 2 * BATCH; i++)
            sums[i] =
                load<uint32_t>(indexed(params.row_sums, smaller(top + i, source.height - 1) * source.width + x, 4));
        UNROLL
        for (int i = 0; i < 2 * BATCH; i++) {
            total += double_from(sums[i]);
            const uint64_t bits = double_bits(total);
            if (top + i < source.height)
                store(indexed(source.sums, (top + i) * source.width + x, sizeof(double)),
                      Words2{{static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)}});
        }
    }
}

KERNEL(KERNEL_NAME, SummedAreaParams, 32 * SUMMED_AREA_WARPS, 8)
{
    const int warp = block_x() * SUMMED_AREA_WARPS + thread_y();
    if (!params.down && warp < params.source.height)
        sum_row(params, warp);
    if (params.down && warp * 32 + thread_x() < params.source.width)
        sum_column(params, warp * 32 + thread_x());
}
