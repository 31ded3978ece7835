/* The absolute differences between two pictures: in all, and for each cell if there are cells. */
#include "fields.cuh"

template <int Bytes>
DEVICE int add_rows(const TallyParams &params, const FieldPlane &plane, int offset)
{
    constexpr int count = Codes<Bytes>::count;
    const int top = strip_of_thread(plane) * DIFFERENCE_ROWS;
    Codes<Bytes> rows[DIFFERENCE_ROWS][2];
    UNROLL
    for (int i = 0; i < 2 * DIFFERENCE_ROWS; i++)
        rows[i / 2][i % 2] = load_only_codes<Bytes>(params.planes, plane, i % 2, offset, top + i / 2);

    const int shift_x = params.cell_shift_x - plane.shift_x + (plane.of[0].step > Bytes);
    const int shift_y = params.cell_shift_y - plane.shift_y;
    const auto ends_cell = [](int index, int shift) { return !((index + 1) & ((1 << shift) - 1)); };
    int total = 0;
    int columns[count] = {};
    UNROLL
    for (int row = 0; row < DIFFERENCE_ROWS; row++) {
        UNROLL
        for (int i = 0; i < count; i++)
            columns[i] += top + row < plane.rows ? distance(code(rows[row][0], i), code(rows[row][1], i)) : 0;
        if (row + 1 < DIFFERENCE_ROWS && !ends_cell(row, shift_y))
            continue;
        int sum = 0;
        UNROLL
        for (int i = 0; i < count; i++) {
            total += columns[i];
            sum += columns[i];
            columns[i] = 0;
            if (params.cells_across && sum && (i + 1 == count || ends_cell(i, shift_x))) {
                atomic_add(cell_address(params, (offset / Bytes + i) >> shift_x, (top + row) >> shift_y), sum);
                sum = 0;
            }
        }
    }
    return total;
}

KERNEL(KERNEL_NAME, TallyParams, FIELD_THREADS, 6)
{
    const FieldPlane &plane = plane_of_block(params.planes);
    const int offset = (block_x() * FIELD_THREADS_X + thread_x()) * VECTOR_ALIGNMENT;
    int total = 0;
    if (offset < row_bytes(plane))
        total = params.planes.bytes == 1 ? add_rows<1>(params, plane, offset) : add_rows<2>(params, plane, offset);
    add_to_totals(params.tally + offsetof(Tally, difference), {total});
}
