/* Counts the combed pixels in each cell of a picture whose even and odd rows come from two others. The planes are
 * components, and chroma counts if it is there. A thread has a strip of one column. */
#include "fields.cuh"

/* The sample stands out from the rows next to it, and not because the picture has a thin line or an edge there. */
template <int Bytes>
DEVICE bool stands_out(const TallyParams &params, const FieldPlane &plane, int x, int y)
{
    const auto at = [&](int down) {
        const int row = y + down >= 0 && y + down < plane.rows ? y + down : y - down;
        return coarse_code<Bytes>(params.planes, plane, row & 1, x, row);
    };
    const int own = at(0);
    const int above = at(-1);
    const int below = at(1);
    return smaller(distance(own, above), distance(own, below)) > params.threshold &&
           distance(4 * own + at(-2) + at(2), 3 * (above + below)) > 6 * params.threshold;
}

/* Chroma is noisy, so a sample counts only with a neighbour. */
template <int Bytes>
DEVICE bool is_in_cluster(const TallyParams &params, const FieldPlane &plane, int x, int y)
{
    if (x < 1 || y < 1 || x >= plane.width - 1 || y >= plane.rows - 1 || !stands_out<Bytes>(params, plane, x, y))
        return false;
    UNROLL_BY(1)
    for (int i = 0; i < 9; i++) {
        if (i != 4 && stands_out<Bytes>(params, plane, x + i % 3 - 1, y + i / 3 - 1))
            return true;
    }
    return false;
}

template <int Bytes>
DEVICE bool is_marked(const TallyParams &params, int x, int y)
{
    if (stands_out<Bytes>(params, params.planes.at[0], x, y))
        return true;
    /* A row of 4:2:0 chroma marks its own two rows, and the nearest other row of its field. */
    const FieldPlane &chroma = params.planes.at[1];
    const int own = y >> chroma.shift_y;
    const int other = !chroma.shift_y ? own : y % 4 == 1 ? own + 1 : y % 4 == 2 ? own - 1 : own;
    UNROLL_BY(1)
    for (int i = 0; chroma.rows && i < (other == own ? 2 : 4); i++) {
        if (is_in_cluster<Bytes>(params, params.planes.at[1 + i % 2], x >> chroma.shift_x, i < 2 ? own : other))
            return true;
    }
    return false;
}

/* A pixel is combed if it is marked, and so are those above and below it. */
template <int Bytes>
DEVICE void count_strip(const TallyParams &params, int x, int top)
{
    const int end = smaller(top + COMBING_ROWS + 1, params.planes.at[0].rows);
    int run = 0;
    UNROLL_BY(1)
    for (int y = larger(top - 1, 0); y < end; y++) {
        run = is_marked<Bytes>(params, x, y) ? run + 1 : 0;
        if (run >= 3)
            atomic_add(cell_address(params, x >> params.cell_shift_x, (y - 1) >> params.cell_shift_y), 1);
    }
}

KERNEL(KERNEL_NAME, TallyParams, FIELD_THREADS, 8)
{
    const FieldPlane &luma = params.planes.at[0];
    const int x = block_x() * FIELD_THREADS_X + thread_x();
    if (x < luma.width && params.planes.bytes == 1)
        count_strip<1>(params, x, strip_of_thread(luma) * COMBING_ROWS);
    else if (x < luma.width)
        count_strip<2>(params, x, strip_of_thread(luma) * COMBING_ROWS);
}
