/* bwdif guesses with a vertical filter. Where the picture changes less in time than downwards, that is Weston's, which
 * takes the high frequencies from the neighbouring fields. */
#include "deinterlace.cuh"

/* In 8192ths, for the sums of the two rows at each distance. */
#define WEIGHT_BITS 13
#define PLAIN_AT_1 5077
#define PLAIN_AT_3 (-981)
#define WESTON_AT_1 4309
#define WESTON_AT_3 (-213)
/* In quarters of those, for the sums over both neighbouring fields. */
#define WESTON_AT_0 5570
#define WESTON_AT_2 (-3801)
#define WESTON_AT_4 1016

/* So many rows down, or up if that is negative. Where that is too near an edge, one row the other way. */
DEVICE int towards(const Gap &gap, int rows)
{
    const int reached = gap.y + rows * gap.params.edge_rows;
    return reached >= 0 && reached < gap.plane.rows ? rows : rows < 0 ? 1 : -1;
}

DEVICE int clipped(const Gap &gap, int value)
{
    return clamp(value, 0, static_cast<int>(gap.params.planes.highest_code));
}

DEVICE Row fill_from_own_field(const Gap &gap)
{
    const Row near[] = {row_of(gap, NOW, towards(gap, -1)), row_of(gap, NOW, towards(gap, 1))};
    const Row outer[] = {row_of(gap, NOW, towards(gap, -3)), row_of(gap, NOW, towards(gap, 3))};
    return make_codes<SAMPLE_BYTES>([&](int i) {
        return clipped(gap, (PLAIN_AT_1 * sum_of(near, i) + PLAIN_AT_3 * sum_of(outer, i)) >> WEIGHT_BITS);
    });
}

DEVICE Row fill_at_edge(const Gap &gap)
{
    const Surroundings around = surroundings_of(gap, {towards(gap, -1), towards(gap, 1)}, {-2, 2});
    const bool checks = gap.y >= 2 && gap.y + 2 < gap.plane.rows;
    return make_codes<SAMPLE_BYTES>([&](int i) {
        const Motion motion = motion_at(around, i);
        const int leeway = checks && motion.amount ? larger(motion.amount, motion.combing) : motion.amount;
        return within(sum_of(around.now, i) >> 1, motion.mean, leeway);
    });
}

DEVICE Row fill_inside(const Gap &gap)
{
    const Surroundings around = surroundings_of(gap, {-1, 1}, {-2, 2});
    const Row outer[] = {row_of(gap, NOW, -3), row_of(gap, NOW, 3)};
    const Row furthest[2][2] = {{missing_row(gap, EARLIER, -4), missing_row(gap, LATER, -4)},
                                {missing_row(gap, EARLIER, 4), missing_row(gap, LATER, 4)}};
    return make_codes<SAMPLE_BYTES>([&](int i) {
        const Motion motion = motion_at(around, i);
        const int detail = WESTON_AT_0 * sum_of(around.own, i) +
                           WESTON_AT_2 * (sum_of(around.far[0], i) + sum_of(around.far[1], i)) +
                           WESTON_AT_4 * (sum_of(furthest[0], i) + sum_of(furthest[1], i));
        const int weston = (detail >> 2) + WESTON_AT_1 * sum_of(around.now, i) + WESTON_AT_3 * sum_of(outer, i);
        const int plain = PLAIN_AT_1 * sum_of(around.now, i) + PLAIN_AT_3 * sum_of(outer, i);
        const int guess = distance(code(around.now[0], i), code(around.now[1], i)) > motion.change ? weston : plain;
        return clipped(
            gap, within(guess >> WEIGHT_BITS, motion.mean, motion.amount ? larger(motion.amount, motion.combing) : 0));
    });
}

KERNEL(KERNEL_NAME, DeinterlaceParams, FIELD_THREADS, 5)
{
    deinterlace(params, [](const Gap &gap) {
        const int from_edge = smaller(gap.y, gap.plane.rows - 1 - gap.y);
        if (gap.field.is_alone && !(gap.params.edges_in_time && from_edge < 3))
            return fill_from_own_field(gap);
        return from_edge < 4 ? fill_at_edge(gap) : fill_inside(gap);
    });
}
