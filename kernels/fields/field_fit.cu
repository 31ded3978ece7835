/* How badly each of two candidate fields fits between the rows of a frame's other field, where the candidates differ.
 * The planes are components, and the pictures the frame and the two candidates.
 *
 * A thread has a strip of one column. What differs in the columns around it comes from its warp, as bits. */
#include "fields.cuh"

#define SLIGHT_DIFFERENCE 3
#define CLEAR_DIFFERENCE 19
#define SLIGHT_MISFIT 23
#define CLEAR_MISFIT 42
#define IGNORED_COLUMNS 8 /* at each side, in pixels */
/* The candidates' rows that a strip looks at, and how many of them come before its first. */
#define SEEN_ROWS (FIT_ROWS + 5)
#define ROWS_BEFORE 2

/* Bit FIT_MARGIN is the thread's own column. */
constexpr uint32_t OWN = 1 << FIT_MARGIN;
constexpr uint32_t NEAR = 7 << (FIT_MARGIN - 1);
constexpr uint32_t WIDE = (2 << 2 * FIT_MARGIN) - 1;

/* A bit for each Misfit that counts at `row`. */
DEVICE uint32_t motion_at(const uint32_t (&slight)[SEEN_ROWS], const uint32_t (&clear)[SEEN_ROWS], int row)
{
    const auto count_around = [&](const uint32_t(&bits)[SEEN_ROWS]) {
        return bits[row] & OWN
                   ? count_bits(bits[row - 1] & NEAR) + count_bits(bits[row] & NEAR) + count_bits(bits[row + 1] & NEAR)
                   : 0;
    };
    const bool above = clear[row - 1] & WIDE;
    const bool below = clear[row + 1] & WIDE;
    const bool is_tall = (above && (below || clear[row - 2] & WIDE)) || (below && clear[row + 2] & WIDE);
    const int clear_count = count_around(clear);
    return (count_around(slight) > 1) << MISFIT_ANYWHERE | (clear_count > 3 && is_tall) << MISFIT_IN_MOTION |
           (clear_count > 5 && !is_tall) << MISFIT_IN_THIN_MOTION;
}

template <int Bytes>
DEVICE void add_strip(const TallyParams &params, const FieldPlane &plane, int (&sums)[2 * MISFIT_COUNT])
{
    const int x = block_x() * (FIELD_THREADS_X - 2 * FIT_MARGIN) + thread_x() - FIT_MARGIN;
    const int column = clamp(x, 0, plane.width - 1);
    const int first = strip_of_thread(plane) * FIT_ROWS;
    /* The candidates' row i is at y = top + 2 * i. */
    const int top = 2 - params.field + 2 * (first - ROWS_BEFORE);
    int candidates[2][SEEN_ROWS], kept[FIT_ROWS + 2];
    UNROLL
    for (int i = 0; i < 2 * SEEN_ROWS; i++)
        candidates[i % 2][i / 2] = coarse_code<Bytes>(params.planes, plane, 1 + i % 2, column, top + i / 2 * 2);
    UNROLL
    for (int i = 0; i < FIT_ROWS + 2; i++)
        kept[i] = coarse_code<Bytes>(params.planes, plane, 0, column, top + 2 * (ROWS_BEFORE + i) - 1);

    uint32_t slight[SEEN_ROWS], clear[SEEN_ROWS];
    UNROLL
    for (int i = 0; i < SEEN_ROWS; i++) {
        const int y = top + 2 * i;
        const int difference =
            x == column && y >= 0 && y < (plane.rows & ~1) ? distance(candidates[0][i], candidates[1][i]) : 0;
        slight[i] = vote(difference > SLIGHT_DIFFERENCE) >> ((thread_x() - FIT_MARGIN) & 31);
        clear[i] = vote(difference > CLEAR_DIFFERENCE) >> ((thread_x() - FIT_MARGIN) & 31);
    }
    const int ignored = IGNORED_COLUMNS >> plane.shift_x;
    if (thread_x() < FIT_MARGIN || thread_x() >= FIELD_THREADS_X - FIT_MARGIN || x < ignored ||
        x >= plane.width - ignored)
        return;

    const auto is_inner = [&](int y) { return y >= 2 && y < plane.rows - 2; };
    const auto motion = [&](int row) {
        return is_inner(top + 2 * row - params.field) ? motion_at(slight, clear, row) : 0;
    };
    const int band_top = params.band_top >> plane.shift_y;
    const int band_bottom = params.band_bottom >> plane.shift_y;
    UNROLL
    for (int i = 0; i < FIT_ROWS; i++) {
        const int row = ROWS_BEFORE + i;
        const int y = 2 * (first + i + 1);
        const bool counts = is_inner(y) && (band_top == band_bottom || y < band_top || y > band_bottom);
        const uint32_t kinds = counts ? motion(row) | motion(row + 1) : 0;
        UNROLL
        for (int which = 0; which < 2; which++) {
            const int misfit = distance(3 * (candidates[which][row] + candidates[which][row + 1]),
                                        kept[i] + 4 * kept[i + 1] + kept[i + 2]);
            UNROLL
            for (int kind = 0; kind < MISFIT_COUNT; kind++) {
                if (kinds >> kind & 1 && misfit > (kind == MISFIT_ANYWHERE ? SLIGHT_MISFIT : CLEAR_MISFIT))
                    sums[which * MISFIT_COUNT + kind] += misfit;
            }
        }
    }
}

KERNEL(KERNEL_NAME, TallyParams, FIELD_THREADS, 6)
{
    const FieldPlane &plane = plane_of_block(params.planes);
    if (block_x() * (FIELD_THREADS_X - 2 * FIT_MARGIN) >= plane.width)
        return;
    int sums[2 * MISFIT_COUNT] = {};
    if (params.planes.bytes == 1)
        add_strip<1>(params, plane, sums);
    else
        add_strip<2>(params, plane, sums);
    add_to_totals(params.tally, sums);
}
