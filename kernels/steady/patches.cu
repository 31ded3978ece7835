/* Each thread sums up one patch. A plain mean would blend a subject's edge with what is behind it. */
#include "kernels/motion/windows.cuh"
#include "patches.h"

constexpr int CELLS = PATCH_CELLS * PATCH_CELLS;
constexpr int AGREEMENT = MOTION_STEPS * 3 / 4;

struct Cells {
    Point vector[CELLS];
    int confidence[CELLS];
};

DEVICE Cells read_cells(const PatchesParams &params, Point corner)
{
    Cells cells;
    UNROLL
    for (int i = 0; i < CELLS; i++) {
        const Point cell = corner + Point{i % PATCH_CELLS, i / PATCH_CELLS};
        const Words2 words = load<Words2>(cell_address(params.field, cell));
        const bool counts = cell.x < params.left + params.width && cell.y < params.top + params.height;
        cells.vector[i] = unpacked(words.word[0]);
        cells.confidence[i] = counts ? static_cast<int>(words.word[1] >> 24) : 0;
    }
    return cells;
}

/* The vector that is nearest to the others. */
DEVICE Point most_typical(const Cells &cells)
{
    Point best = {};
    int least = 1 << 30;
    UNROLL
    for (int i = 0; i < CELLS; i++) {
        int cost = 0;
        UNROLL
        for (int k = 0; k < CELLS; k++)
            cost += cells.confidence[k] * smaller(distance(cells.vector[i], cells.vector[k]), 2 * AGREEMENT);
        best = cost < least ? cells.vector[i] : best;
        least = smaller(least, cost);
    }
    return best;
}

KERNEL(KERNEL_NAME, PatchesParams, PATCHES_A_SIDE, 16)
{
    const Point patch = {thread_x(), block_y()};
    if (patch.x >= params.columns)
        return;
    if (!patch.x && !patch.y)
        store(params.results, Words4{{load_unsigned<4>(params.cut_score)}});
    const Point corner = {params.left + patch.x * params.width / params.columns,
                          params.top + patch.y * params.height / params.rows};
    const Cells cells = read_cells(params, corner);
    const Point typical = most_typical(cells);
    Point motion = {};
    Point place = {};
    int total = 0;
    UNROLL
    for (int i = 0; i < CELLS; i++) {
        const int weight = distance(cells.vector[i], typical) <= AGREEMENT ? cells.confidence[i] : 0;
        motion = motion + cells.vector[i] * weight;
        place = place + Point{i % PATCH_CELLS, i / PATCH_CELLS} * weight;
        total += weight;
    }
    const float share = fast_reciprocal(static_cast<float>(larger(total, 1)));
    constexpr int PLACES = MOTION_CELL * PATCH_PLACE_STEPS; /* in a cell */
    place = corner * PLACES + rounded((static_cast<float>(place.x) * share + 0.5F) * PLACES,
                                      (static_cast<float>(place.y) * share + 0.5F) * PLACES);
    store(indexed(params.results + sizeof(PatchesHeader), patch.y * params.columns + patch.x, sizeof(PatchMotion)),
          Words4{{as_bits(static_cast<float>(motion.x) * share / MOTION_STEPS),
                  as_bits(static_cast<float>(motion.y) * share / MOTION_STEPS), pick_bytes(place.x, place.y, 0x5410),
                  as_bits(static_cast<float>(total) * (1.0F / (255 * CELLS)))}});
}
