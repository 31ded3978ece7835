/* A thread finds the path through the top left corner of one cell of the new frame. */
#include "fit.cuh"

constexpr int NEAR_CELLS = 2; /* to the candidates at the sides */
constexpr int FAR_CELLS = 5;  /* to the diagonal ones */

/* A change of speed this large is as likely a wrong vector as not. */
constexpr float CHANGE_STEPS = 32;
constexpr float CHANGE_SHARE = 3; /* of the speed, on top */

/* Things speed up and turn, as the pairs before and after show: the path is a cubic through all four frames. */
DEVICE Point bend_of(const PathParams &params, Point place, Point vector)
{
    float x = 0;
    float y = 0;
    UNROLL
    for (int frame = 0; frame < 2; frame++) {
        const Point end = end_of(params, frame, place, vector);
        const Point change = found_outwards(params, frame, end).vector - found_inwards(params, frame, end).vector;
        const float size = length_of(change) * fast_reciprocal(CHANGE_STEPS + CHANGE_SHARE * length_of(vector));
        const float weight = ((frame ? -1 : 2) - params.time) * fast_reciprocal(1 + size * size);
        x += weight * static_cast<float>(change.x);
        y += weight * static_cast<float>(change.y);
    }
    const float gain = params.time * (1 - params.time) / 6;
    return rounded(x * gain, y * gain);
}

/* What moves at the corner in a frame, or where one of eight things around it would have to be to get there. */
DEVICE Point candidate(const PathParams &params, int frame, Point corner, int index)
{
    const Point offset = neighbour((index + 4) % 9) * ((index + 4) % 9 % 2 ? NEAR_CELLS : FAR_CELLS);
    /* Four cells meet at a corner, and the two frames take opposite ones. */
    const Point vector = found_inwards(params, frame, corner + offset * CELL_STEPS - Point{frame, frame}).vector;
    return index ? found_inwards(params, frame, end_of(params, frame, corner, vector)).vector : vector;
}

KERNEL(KERNEL_NAME, PathParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    const Point cell = own_cell();
    if (cell.x >= params.paths.columns || cell.y >= params.paths.rows)
        return;
    const Point corner = cell * CELL_STEPS;
    Point best = {};
    Fit least = {1e9F, 0};
    UNROLL_BY(1)
    for (int i = 0; i < 2 * 9; i++) {
        const Point vector = candidate(params, i % 2, corner, i / 2);
        if (i && distance(vector, best) <= 1)
            continue;
        const Fit fit = fit_of(params, corner, vector);
        if (fit.cost < least.cost) {
            least = fit;
            best = vector;
        }
    }
    const Point bend = bend_of(params, corner, best);
    const uint32_t bend_bytes = pick_bytes(clamp(bend.x, -127, 127), clamp(bend.y, -127, 127), 0x40) & 0xFFFF;
    store(cell_address(params.paths, cell), Words2{{packed(best), bend_bytes | share_bits(least.later_share)}});
}
