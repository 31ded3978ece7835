/* Positions from a projective matrix. */
#pragma once

#include "places.cuh"

/* A position is origin + rows[axis] / rows[2], where each row takes x, y and 1 from the tile's first sample. */
struct Tile {
    uint32_t flags;
    Box box;
    int origin[2];
    Real rows[3][3];
};

DEVICE Real reciprocal(Real value)
{
    const Real rough = fast_reciprocal(static_cast<float>(value));
    return FINE ? rough * (2 - rough * value) : rough;
}

/* The three terms at its first sample. */
struct Column {
    Real starts[3];
};

DEVICE Column column_of(const Tile &tile, int x, int first)
{
    Column column;
    UNROLL
    for (int i = 0; i < 3; i++)
        column.starts[i] =
            tile.rows[i][0] * static_cast<Real>(x) + (tile.rows[i][1] * static_cast<Real>(first) + tile.rows[i][2]);
    return column;
}

/* Gives the position, and the reciprocal of its divisor. */
DEVICE Real place_in_column(const Tile &tile, const Column &column, int down, Real (&place)[2])
{
    const auto term = [&](int i) { return tile.rows[i][1] * static_cast<Real>(down) + column.starts[i]; };
    const Real inverse = reciprocal(term(2));
    place[0] = term(0) * inverse;
    place[1] = term(1) * inverse;
    return inverse;
}

/* The same where the divisor does not change down a column, as in a rotation or a zoom: it takes one division in all.
 */
DEVICE void place_in_even_column(const Tile &tile, const Column &column, int down, Real (&place)[2])
{
    const Real inverse = reciprocal(column.starts[2]);
    UNROLL
    for (int axis = 0; axis < 2; axis++)
        place[axis] = tile.rows[axis][1] * inverse * static_cast<Real>(down) + column.starts[axis] * inverse;
}

DEVICE float scale_at(const Tile &tile, int axis, Real place, Real inverse)
{
    const auto across = static_cast<float>((tile.rows[axis][0] - place * tile.rows[2][0]) * inverse);
    const auto down = static_cast<float>((tile.rows[axis][1] - place * tile.rows[2][1]) * inverse);
    return fast_sqrt(across * across + down * down);
}

/* Straight lines stay straight, so the corners bound the tile unless the horizon crosses it. */
DEVICE void bound_tile(const WarpParams &params, const WarpJob &job, Tile &tile)
{
    constexpr float slack = 1.0F / 16;
    float lowest[3] = {FAR_AWAY, FAR_AWAY, FAR_AWAY};
    float highest[3] = {-FAR_AWAY, -FAR_AWAY, -FAR_AWAY};
    float scale = 0;
    UNROLL
    for (int corner = 0; corner < 4; corner++) {
        Real place[2];
        const Real inverse = place_in_column(tile, column_of(tile, corner % 2 * (WARP_TILE - 1), 0),
                                             corner / 2 * (WARP_TILE - 1), place);
        UNROLL
        for (int i = 0; i < 3; i++) {
            lowest[i] = smaller(lowest[i], static_cast<float>(i < 2 ? place[i % 2] : inverse));
            highest[i] = larger(highest[i], static_cast<float>(i < 2 ? place[i % 2] : inverse));
        }
        if (job.widens)
            scale = larger(scale, larger(scale_at(tile, 0, place[0], inverse), scale_at(tile, 1, place[1], inverse)));
    }
    /* Close to the horizon, rounding could take a position out of the box. */
    const bool is_bounded = highest[2] - lowest[2] < smaller(magnitude(lowest[2]), magnitude(highest[2])) &&
                            lowest[2] > -FAR_AWAY && highest[2] < FAR_AWAY;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float first = is_bounded ? within_reach(lowest[axis] - slack) : -FAR_AWAY;
        const float last = is_bounded ? within_reach(highest[axis] + slack) : FAR_AWAY;
        tile.box.first[axis] = tile.origin[axis] + static_cast<int>(round_down(first));
        tile.box.last[axis] = tile.origin[axis] + static_cast<int>(round_down(last)) + 1;
    }
    tile.flags = job.widens && (!is_bounded || width_at(params, scale * 1.02F) > 1) ? WARP_WIDENED : 0;
}

DEVICE void fetch_matrix(const WarpParams &params, const WarpJob &job, double (&matrix)[3][3])
{
    UNROLL
    for (int i = 2; i >= 0; i--) {
        double *row = matrix[i];
        UNROLL
        for (int k = 0; k < 3; k++)
            row[k] = __builtin_bit_cast(double, load<Words2>(params.matrix + sizeof(double) * (3 * i + k)));
        row[2] += row[0] * job.out_origin[0] + row[1] * job.out_origin[1];
        row[0] *= job.spacing[0];
        row[1] *= job.spacing[1];
        UNROLL
        for (int k = 0; i < 2 && k < 3; k++)
            row[k] = (row[k] - job.in_origin[i % 2] * matrix[2][k]) * fast_reciprocal(job.spacing[i % 2]);
    }
}

DEVICE Tile find_tile(const WarpParams &params, const WarpJob &job, int left, int top)
{
    double matrix[3][3];
    UNROLL
    for (int i = 0; i < 9; i++)
        matrix[i / 3][i % 3] = job.matrix[i / 3][i % 3];
    if (params.matrix)
        fetch_matrix(params, job, matrix);
    double start[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        start[i] = matrix[i][0] * left + (matrix[i][1] * top + matrix[i][2]);
    Tile tile;
    tile.rows[2][0] = static_cast<Real>(matrix[2][0]);
    tile.rows[2][1] = static_cast<Real>(matrix[2][1]);
    tile.rows[2][2] = static_cast<Real>(start[2]);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float rough = static_cast<float>(start[axis]) * fast_reciprocal(static_cast<float>(start[2]));
        tile.origin[axis] = clamp(static_cast<int>(within_reach(rough)), 0, job.in_size[axis]);
        const double origin = tile.origin[axis];
        tile.rows[axis][0] = static_cast<Real>(matrix[axis][0] - origin * matrix[2][0]);
        tile.rows[axis][1] = static_cast<Real>(matrix[axis][1] - origin * matrix[2][1]);
        tile.rows[axis][2] = static_cast<Real>(start[axis] - origin * start[2]);
    }
    bound_tile(params, job, tile);
    return tile;
}

template <bool Widens>
DEVICE Spot spot_in_column(const WarpParams &params, const Tile &tile, const Column &column, int down)
{
    Real place[2];
    const Real inverse = place_in_column(tile, column, down, place);
    Spot spot = {};
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        set_place(spot, axis, tile.origin[axis], place[axis]);
        spot.width[axis] =
            Widens && tile.flags & WARP_WIDENED ? width_at(params, scale_at(tile, axis, place[axis], inverse)) : 1;
    }
    return spot;
}
