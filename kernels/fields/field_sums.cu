/* The sums from which idet tells the field order. The two rows at each edge are left out. */
#include "fields.cuh"

template <int Bytes>
DEVICE void add_rows(const TallyParams &params, const FieldPlane &plane, int offset, int (&sums)[FIELD_SUM_COUNT])
{
    const auto row = [&](int picture, int y) {
        return load_only_codes<Bytes>(params.planes, plane, picture, offset, y);
    };
    const int top = strip_of_thread(plane) * SUMS_ROWS;
    UNROLL_BY(1)
    for (int even = larger(top, 2); even < smaller(top + SUMS_ROWS, plane.rows - 2); even += 2) {
        const Codes<Bytes> now[] = {row(NOW, even - 1), row(NOW, even), row(NOW, even + 1), row(NOW, even + 2)};
        const Codes<Bytes> before[] = {row(BEFORE, even), row(BEFORE, even + 1)};
        const Codes<Bytes> after[] = {row(AFTER, even), row(AFTER, even + 1)};
        UNROLL
        for (int odd = 0; odd < 2; odd++) {
            if (even + odd >= plane.rows - 2)
                break;
            UNROLL
            for (int i = 0; i < Codes<Bytes>::count; i++) {
                const auto add = [&](int sum, int a, int b) { sums[sum] = add_distance(a, b, sums[sum]); };
                const int around = code(now[odd], i) + code(now[odd + 2], i);
                add(odd ? STRAY_IF_TOP_FIRST : STRAY_IF_BOTTOM_FIRST, around, 2 * code(before[odd], i));
                add(odd ? STRAY_IF_BOTTOM_FIRST : STRAY_IF_TOP_FIRST, around, 2 * code(after[odd], i));
                add(STRAY_WITHIN_FRAME, around, 2 * code(now[odd + 1], i));
                add(odd ? BOTTOM_CHANGE : TOP_CHANGE, code(now[odd + 1], i), code(before[odd], i));
            }
        }
    }
}

KERNEL(KERNEL_NAME, TallyParams, FIELD_THREADS, 6)
{
    const FieldPlane &plane = plane_of_block(params.planes);
    const int offset = (block_x() * FIELD_THREADS_X + thread_x()) * VECTOR_ALIGNMENT;
    int sums[FIELD_SUM_COUNT] = {};
    if (offset < row_bytes(plane) && params.planes.bytes == 1)
        add_rows<1>(params, plane, offset, sums);
    else if (offset < row_bytes(plane))
        add_rows<2>(params, plane, offset, sums);
    add_to_totals(params.tally, sums);
}
