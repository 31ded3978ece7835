/* Finds the nearest palette colour for each of the 2^24 colours. A block first rules out those that cannot be the
 * nearest anywhere in its cell, which leaves a handful. */
#include "atomics.cuh"
#include "colours.cuh"

constexpr int THREADS = CELL_SIDE * CELL_SIDE;
constexpr int MASK_WORDS = PALETTE_COLOURS / 32;

DEVICE uint32_t colour_in_cell(int red, int green, int blue)
{
    return (block_z() * CELL_SIDE + red) << 16 | (block_y() * CELL_SIDE + green) << 8 | (block_x() * CELL_BLUES + blue);
}

/* A step of length r changes the difference of the squared distances by at most 2 r |choice - favourite|. */
DEVICE bool may_beat(const Point &choice, const Point &favourite, const Point &centre, uint32_t squared_radius)
{
    const uint32_t own = squared_distance<3>(choice, centre);
    const uint32_t least = squared_distance<3>(favourite, centre);
    const float apart = static_cast<float>(squared_distance<3>(choice, favourite));
    return own <= least ||
           static_cast<float>(own - least) <= 2.001F * fast_sqrt(apart * static_cast<float>(squared_radius));
}

KERNEL(KERNEL_NAME, ColourSearch, THREADS, 8)
{
    SHARED(Point, choices, PALETTE_COLOURS);
    SHARED(uint32_t, found, MASK_WORDS + 2);
    uint32_t *const squared_radius = &found[MASK_WORDS];
    uint32_t *const favourite = &found[MASK_WORDS + 1]; /* inverted: its distance, with its number in the low byte */
    const int thread = thread_y() * CELL_SIDE + thread_x();
    if (thread < MASK_WORDS + 2)
        found[thread] = 0;
    load_choices(params, choices, thread, THREADS);
    barrier();

    const uint32_t first = colour_in_cell(thread_y(), thread_x(), 0);
    const Point centre = point_of(colour_in_cell(CELL_SIDE / 2, CELL_SIDE / 2, CELL_BLUES / 2), params.oklab);
    Point points[CELL_BLUES];
    uint32_t farthest = 0, nearest = ~0U;
    UNROLL
    for (int i = 0; i < CELL_BLUES; i++) {
        points[i] = point_of(first + i, params.oklab);
        const uint32_t distance = squared_distance<3>(points[i], centre);
        farthest = distance > farthest ? distance : farthest;
    }
    for (int i = thread; i < params.choice_count; i += THREADS) {
        const uint32_t rank = (as_bits(static_cast<float>(squared_distance<3>(choices[i], centre))) & ~0xFFU) | i;
        nearest = rank < nearest ? rank : nearest;
    }
    atomic_max_shared(squared_radius, farthest);
    atomic_max_shared(favourite, ~nearest);
    barrier();

    for (int i = thread; i < params.choice_count; i += THREADS) {
        if (may_beat(choices[i], choices[~*favourite & 0xFF], centre, *squared_radius))
            atomic_add_shared(&found[i / 32], 1U << i % 32);
    }
    barrier();

    uint32_t least[CELL_BLUES], best[CELL_BLUES];
    UNROLL
    for (int i = 0; i < CELL_BLUES; i++) {
        least[i] = ~0U;
        best[i] = 0;
    }
    UNROLL_BY(1)
    for (int word = 0; word < MASK_WORDS; word++) {
        for (uint32_t left = found[word]; left; left &= left - 1) {
            const int number = 32 * word + count_bits(~left & (left - 1));
            const Point choice = choices[number];
            const uint32_t index = index_of_choice(params, number);
            UNROLL
            for (int i = 0; i < CELL_BLUES; i++) {
                const uint32_t distance = squared_distance<3>(points[i], choice);
                best[i] = either(distance < least[i], best[i], index);
                least[i] = either(distance < least[i], least[i], distance);
            }
        }
    }
    Words4 indices = {};
    UNROLL
    for (int i = 0; i < CELL_BLUES; i++)
        indices.word[i / 4] |= best[i] << i % 4 * 8;
    store(params.table + first, indices);
}
