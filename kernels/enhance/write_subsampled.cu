/* RGB to 4:2:0 or 4:2:2. A thread walks down its columns, filters chroma on the way, and gets the rest of each window
 * across from its neighbours in the warp. */
#include "write.cuh"

static constexpr int warp_columns = WRITE_THREADS_X * columns;
static constexpr int pending_rows = SUBSAMPLING_TAPS / 2;

/* Grey has no chroma, so only two values are filtered: red and blue, each less green. */
struct Tints {
    float at[2][columns];
};

DEVICE Tints tints_of(const Line<3> &line)
{
    Tints tints;
    UNROLL
    for (int i = 0; i < 2 * columns; i++)
        tints.at[i / columns][i % columns] = line.colours[i / columns * 2][i % columns] - line.colours[1][i % columns];
    return tints;
}

/* Adds a pair of rows to the chroma rows that reach them, and gives the one that they complete. */
DEVICE Tints filter_down(const float (&weights)[SUBSAMPLING_TAPS], const Tints &upper, const Tints &lower,
                         Tints (&pending)[pending_rows])
{
    Tints complete;
    UNROLL
    for (int n = 0; n < 2 * columns; n++) {
        const int k = n / columns;
        const int i = n % columns;
        complete.at[k][i] = pending[0].at[k][i] + weights[SUBSAMPLING_TAPS - 1] * upper.at[k][i];
        UNROLL
        for (int row = 1; row < pending_rows; row++)
            pending[row - 1].at[k][i] = pending[row].at[k][i] +
                                        weights[SUBSAMPLING_TAPS - 1 - 2 * row] * upper.at[k][i] +
                                        weights[SUBSAMPLING_TAPS - 2 * row] * lower.at[k][i];
        pending[pending_rows - 1].at[k][i] = weights[0] * lower.at[k][i];
    }
    return complete;
}

/* Gives the columns outside the frame the values of their mirror images. */
DEVICE Tints reflect_across(const Tints &tints, int x, int warp_left, int width)
{
    Tints result = tints;
    UNROLL
    for (int i = 0; i < columns; i++) {
        const int source = clamp(reflected(x + i, width - 1) - warp_left, 0, warp_columns - 1);
        UNROLL
        for (int n = 0; n < 2 * columns; n++) {
            const uint32_t offered = shuffle(as_bits(tints.at[n / columns][n % columns]), source / columns);
            float &own = result.at[n / columns][i];
            own = as_float(either(source % columns == n % columns, as_bits(own), offered));
        }
    }
    return result;
}

/* The whole warp must call it. */
DEVICE void write_chroma(const WriteParams &params, Tints tints, int x, int row, bool writes)
{
    const int warp_left = x - thread_x() * columns;
    if (warp_left < 0 || warp_left + warp_columns > params.width)
        tints = reflect_across(tints, x, warp_left, params.width);

    float sums[2][2] = {};
    UNROLL
    for (int k = 0; k < 2; k++) {
        UNROLL
        for (int place = 1; place < SUBSAMPLING_TAPS + 3; place++) {
            const float own = tints.at[k][place % columns];
            const float value = place / columns == 1 ? own : from_neighbour(own, place / columns - 1);
            UNROLL
            for (int i = 0; i < 2; i++) {
                const int tap = place - 1 - 2 * i;
                if (tap >= 0 && tap < SUBSAMPLING_TAPS)
                    sums[k][i] += params.across[tap] * value;
            }
        }
    }
    if (!writes)
        return;

    float values[2][2];
    UNROLL
    for (int k = 0; k < 2; k++) {
        const float *weights = params.matrix[1 + k];
        UNROLL
        for (int i = 0; i < 2; i++)
            values[k][i] = weights[3] + weights[0] * sums[0][i] + weights[2] * sums[1][i];
        mix_with_own(params, 1 + k, x >> 1, row, (params.tile.right - x + 1) >> 1, values[k]);
    }
    write_second_and_third(params, x >> 1, row, values[0], values[1]);
}

KERNEL(KERNEL_NAME, WriteParams, WRITE_THREADS_X *WRITE_THREADS_Y, 4)
{
    constexpr int writers = WRITE_THREADS_X - 2 * SUBSAMPLING_MARGIN;
    const int writer = thread_x() - SUBSAMPLING_MARGIN;
    const int x = params.tile.left + (block_x() * writers + writer) * columns;
    const int top = params.tile.top + (block_y() * WRITE_THREADS_Y + thread_y()) * SUBSAMPLING_ROWS;
    const int bottom = smaller(top + SUBSAMPLING_ROWS, params.tile.bottom);
    const bool writes = writer >= 0 && writer < writers && x < params.tile.right;
    if (top >= bottom)
        return;

    const int reach = params.chroma_shift_y ? SUBSAMPLING_REACH : 0;
    Tints pending[pending_rows] = {};
    RowPair<3> pair = read_pair<3>(params, x, top - reach);
    UNROLL_BY(1)
    for (int y = top - reach; y < bottom + reach; y += 2) {
        const Line<3> lines[] = {line_of(pair, 0), line_of(pair, 1)};
        /* The next rows are on their way while these are worked on. */
        if (y + 2 < bottom + reach)
            pair = read_pair<3>(params, x, y + 2);
        if (writes && y >= top && y < bottom)
            write_luma(params, x, y, lines);
        if (params.chroma_shift_y) {
            const Tints complete = filter_down(params.down, tints_of(lines[0]), tints_of(lines[1]), pending);
            if (y - reach >= top)
                write_chroma(params, complete, x, (y - reach) >> 1, writes);
        } else {
            write_chroma(params, tints_of(lines[0]), x, y, writes);
            write_chroma(params, tints_of(lines[1]), x, y + 1, writes && y + 1 < bottom);
        }
    }
}
