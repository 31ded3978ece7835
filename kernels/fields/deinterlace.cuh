/* What yadif and bwdif share. Each guesses a missing sample from the picture, and then keeps the guess as near to the
 * sample's mean over time as the motion there allows. */
#pragma once

#include "fields.cuh"

using Row = Codes<SAMPLE_BYTES>;

/* The vector that a thread makes up. */
struct Gap {
    const DeinterlaceParams &params;
    const FieldPlane &plane;
    ShownField field;
    int offset, y;
};

/* The missing field was last seen in the frame at EARLIER, and is next seen in that at LATER. */
enum { EARLIER, LATER };

DEVICE Row row_of(const Gap &gap, int picture, int down)
{
    return load_codes<SAMPLE_BYTES>(gap.params.planes, gap.plane, picture, gap.offset, gap.y + down);
}

DEVICE Row missing_row(const Gap &gap, int side, int down)
{
    return row_of(gap, gap.field.is_second + side, down);
}

/* Pairs are above and below, or else by side. */
struct Surroundings {
    Row now[2], before[2], after[2];
    Row own[2], far[2][2];
};

/* `near` and `far` say how many rows down the kept and the missing field's nearest rows are. */
DEVICE Surroundings surroundings_of(const Gap &gap, const int (&near)[2], const int (&far)[2])
{
    Surroundings around;
    UNROLL
    for (int i = 0; i < 2; i++) {
        around.now[i] = row_of(gap, NOW, near[i]);
        around.before[i] = row_of(gap, BEFORE, near[i]);
        around.after[i] = row_of(gap, AFTER, near[i]);
        around.own[i] = missing_row(gap, i, 0);
        around.far[0][i] = missing_row(gap, i, far[0]);
        around.far[1][i] = missing_row(gap, i, far[1]);
    }
    return around;
}

/* These kernels are bound by the unit that picks bytes and compares. A dot product picks and adds on another. */
DEVICE int add_byte(uint32_t word, int i, int sum)
{
    return static_cast<int>(dot_bytes(word, 1U << 8 * (i % 4), sum));
}

DEVICE int sum_of(const Row (&rows)[2], int i)
{
    if constexpr (SAMPLE_BYTES == 1)
        return add_byte(rows[0].vector.word[i / 4], i, add_byte(rows[1].vector.word[i / 4], i, 0));
    return code(rows[0], i) + code(rows[1], i);
}

DEVICE int add_distance(const Row &a, const Row &b, int i, int sum)
{
    if constexpr (SAMPLE_BYTES == 1)
        return add_byte(byte_distances(a.vector.word[i / 4], b.vector.word[i / 4]), i, sum);
    return add_distance(code(a, i), code(b, i), sum);
}

struct Motion {
    int mean;    /* of the missing sample, over time */
    int change;  /* between its two sightings */
    int amount;  /* the most that it or its neighbours move in one field's time */
    int combing; /* how far the mean sticks out from the rows around it, if the next rows of its field do too */
};

DEVICE Motion motion_at(const Surroundings &around, int i)
{
    const int above = code(around.now[0], i);
    const int below = code(around.now[1], i);
    const auto moved = [&](const Row(&rows)[2]) {
        return add_distance(rows[0], around.now[0], i, add_distance(rows[1], around.now[1], i, 0));
    };
    const int mean = sum_of(around.own, i) >> 1;
    const int change = add_distance(around.own[0], around.own[1], i, 0);
    const int far_above = sum_of(around.far[0], i) >> 1;
    const int far_below = sum_of(around.far[1], i) >> 1;
    const int ridge = smaller(mean - larger(above, below), larger(far_above - above, far_below - below));
    /* Not written as a negation, whose sign ptxas loses in a maximum of three. */
    const int furrow = smaller(smaller(above, below) - mean, larger(above - far_above, below - far_below));
    return {mean, change, larger(change, larger(moved(around.before), moved(around.after))) >> 1,
            larger(ridge, furrow)};
}

DEVICE int within(int guess, int mean, int leeway)
{
    return clamp(guess, mean - leeway, mean + leeway);
}

/* Blocks take the fields in turn, so that the second finds in the cache what the first has read. */
template <typename Fill>
DEVICE void deinterlace(const DeinterlaceParams &params, Fill fill)
{
    const FieldPlane &plane = plane_of_block(params.planes);
    const int index = block_x() & params.field_shift;
    const ShownField field = params.fields[index];
    const Gap gap = {params, plane, field,
                     ((block_x() >> params.field_shift) * FIELD_THREADS_X + thread_x()) * VECTOR_ALIGNMENT,
                     2 * strip_of_thread(plane) + field.missing_rows};
    if (gap.offset >= row_bytes(plane))
        return;
    const int kept = gap.y ^ 1;
    const Row copied = row_of(gap, NOW, kept - gap.y);
    if (gap.y < plane.rows)
        store_codes(params.planes, plane, FIRST_TARGET + index, gap.offset, gap.y, fill(gap));
    if (kept < plane.rows)
        store_codes(params.planes, plane, FIRST_TARGET + index, gap.offset, kept, copied);
}
