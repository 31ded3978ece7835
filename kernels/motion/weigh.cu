/* A thread rates the paths that one cell of the new frame mixes. */
#include "fit.cuh"

constexpr float MISFIT_OF_1 = 8;
constexpr float STANDING_UNLIKE = 6; /* codes, at most: where nothing fits, a plain mix is the least harm */

KERNEL(KERNEL_NAME, PathParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    const Point cell = own_cell();
    if (cell.x >= params.misfits.columns || cell.y >= params.misfits.rows)
        return;
    uint64_t misfits = 0;
    UNROLL_BY(1)
    for (int i = 0; i <= STANDING; i++) {
        const bool stands = i == STANDING;
        const Point vector = stands ? Point{} : vector_at(params.paths, node_of(cell, i).corner);
        const float cost = fit_of(params, centre_of(cell), vector, stands ? STANDING_UNLIKE : 255).cost;
        misfits |= misfit_bits(i, static_cast<int>(fast_log2(cost) * MISFIT_STEPS + MISFIT_OF_1 + 0.5F));
    }
    store(cell_address(params.misfits, cell),
          Words2{{static_cast<uint32_t>(misfits), static_cast<uint32_t>(misfits >> 32)}});
}
