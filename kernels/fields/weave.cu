/* Makes a picture from rows of two others, which may be softened against twitter. */
#include "fields.cuh"

#define TARGET 2

template <int Bytes>
DEVICE Codes<Bytes> softened(const WeaveParams &params, const FieldPlane &plane, int offset, int y)
{
    /* In a field's outermost rows, the row itself takes the place of those towards the edge. */
    const bool is_complex = params.lowpass == LOWPASS_COMPLEX;
    const int up = y / 2 > is_complex ? -1 : 0;
    const int down = !up || (plane.rows - 1 - y) / 2 > is_complex;
    const auto row = [&](int rows) { return load_codes<Bytes>(params.planes, plane, y % 2, offset, y + rows); };
    const Codes<Bytes> rows[] = {row(0), row(up), row(down), row(2 * up * is_complex), row(2 * down * is_complex)};
    return make_codes<Bytes>([&](int i) {
        const int own = code(rows[0], i);
        const int near = code(rows[1], i) + code(rows[2], i);
        if (!is_complex)
            return (2 * own + near + 1) >> 2;
        /* The result may only move towards the neighbours, which keeps it from sharpening. */
        const int filtered = (6 * own + 2 * near - code(rows[3], i) - code(rows[4], i) + 4) >> 3;
        return near > 2 * own ? clamp(filtered, own, static_cast<int>(params.planes.highest_code))
                              : clamp(filtered, 0, own);
    });
}

template <int Bytes>
DEVICE void weave(const WeaveParams &params, const FieldPlane &plane, int offset, int top)
{
    if (params.lowpass) {
        UNROLL_BY(1)
        for (int y = top; y < smaller(top + WEAVE_ROWS, plane.last_rows); y++)
            store_codes(params.planes, plane, TARGET, offset, y, softened<Bytes>(params, plane, offset, y));
        return;
    }
    Codes<Bytes> rows[WEAVE_ROWS];
    UNROLL
    for (int i = 0; i < WEAVE_ROWS; i++) {
        const int y = (top + i) * params.step + params.offset;
        rows[i] = load_codes<Bytes>(params.planes, plane, i % 2, offset, y < 0 ? y + 2 : y < plane.rows ? y : y - 2);
    }
    UNROLL
    for (int i = 0; i < WEAVE_ROWS; i++) {
        if (top + i < plane.last_rows)
            store_codes(params.planes, plane, TARGET, offset, top + i, rows[i]);
    }
}

KERNEL(KERNEL_NAME, WeaveParams, FIELD_THREADS, 8)
{
    const FieldPlane &plane = plane_of_block(params.planes);
    const int offset = (block_x() * FIELD_THREADS_X + thread_x()) * VECTOR_ALIGNMENT;
    if (offset >= row_bytes(plane))
        return;
    if (params.planes.bytes == 1)
        weave<1>(params, plane, offset, strip_of_thread(plane) * WEAVE_ROWS);
    else
        weave<2>(params, plane, offset, strip_of_thread(plane) * WEAVE_ROWS);
}
