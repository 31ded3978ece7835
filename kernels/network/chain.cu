/* See chain.h. A warp gets through its own instructions slowly, so those that multiply do nothing else. */
#include "chain_movers.cuh"
#include "chain_slice.cuh"

static constexpr int most_warps = movers + slices * max_links;

/* A block's rows may lie in several strips. */
template <typename Role>
DEVICE void each_walk(const ChainParams &params, SharedAddress memory, Role role)
{
    const MapArea &area = params.ending.out.area;
    const int height = area.bottom - area.top;
    const int links = max_links == 1 ? 1 : params.link_count;
    const int end = smaller((block_x() + 1) * params.rows, params.strips * height);
    UNROLL_BY(1)
    for (int row = block_x() * params.rows; row < end;) {
        const int strip = row / height;
        const int top = row - strip * height;
        const int rows = smaller(height - top, end - row);
        role(Walk{memory, links, area.left + strip * CHAIN_STRIP_COLUMNS(links), area.top + top, rows + 2 * links,
                  rows + 3 * links});
        row += rows;
    }
}

KERNEL(KERNEL_NAME, ChainParams, 32 * most_warps, SHAPE_OF(KERNEL_NAME).warps / most_warps)
{
    SHARED(Words4, rows, all_rows * row_bytes / CELL_BYTES);
    const SharedAddress memory = shared_address(rows);
    const int warp = shuffle(thread_y(), 0) & 31; /* so that the compiler knows that a warp never splits on it */
    if (warp < movers) {
        each_walk(params, memory, [&](const Walk &walk) { move_rows(params, walk, warp); });
        return;
    }
    const int link = max_links == 1 ? 0 : (warp - movers) / slices;
    const int first_group = (warp - movers) % slices * own_groups;
    const Slice slice = load_slice(params.links[link], block_y() * groups + first_group);
    each_walk(params, memory, [&](const Walk &walk) { convolve_rows(params, walk, slice, link, first_group); });
}
