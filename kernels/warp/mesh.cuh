/* Positions from a mesh that the host has made. */
#pragma once

#include "places.cuh"

struct Tile {
    uint32_t flags;
    Box box;
    int origin[2];
    DeviceAddress data;
};

struct Cubic {
    Real terms[4];
};

DEVICE Real value_of(const Cubic &cubic, Real t)
{
    return ((cubic.terms[3] * t + cubic.terms[2]) * t + cubic.terms[1]) * t + cubic.terms[0];
}

DEVICE Real in_patch(Real index)
{
    return index * (1 / static_cast<Real>(TILE_MIDDLE)) - 1;
}

/* What is left of the patch's `index`-th bicubic down the half column from x, `first`. */
DEVICE Cubic cut_patch(const Tile &tile, int index, int x, int first)
{
    const int quarter = tile.flags & WARP_QUARTERED ? (x >= WARP_RUN) + 2 * (first >= WARP_RUN) : 0;
    const DeviceAddress patch = indexed(tile.data, quarter, sizeof(WarpPatch));
    Cubic cut;
    UNROLL
    for (int power = 0; power < 4; power++) {
        const DeviceAddress address = patch + 64 * index + 16 * power;
        const Floats4 terms = load_floats(address);
        const Floats4 residues = FINE && index < 2 ? load_floats(address + offsetof(WarpPatch, residues)) : Floats4{};
        Cubic across;
        UNROLL
        for (int i = 0; i < 4; i++)
            across.terms[i] = FINE ? static_cast<Real>(terms.value[i]) + residues.value[i] : terms.value[i];
        cut.terms[power] = value_of(across, in_patch(static_cast<Real>(x)));
    }
    return cut;
}

DEVICE Tile find_tile(const WarpParams &, const WarpJob &job, int left, int top)
{
    const int across = (job.out_size[0] + WARP_TILE - 1) / WARP_TILE;
    const Words4 words = load<Words4>(indexed(job.mesh, top / WARP_TILE * across + left / WARP_TILE, sizeof(WarpTile)));
    Tile tile;
    tile.flags = words.word[0];
    tile.data = indexed(job.mesh, words.word[1], WARP_MESH_UNIT);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        tile.origin[axis] = tile.box.first[axis] = static_cast<short>(words.word[2] >> 16 * axis);
        tile.box.last[axis] = static_cast<short>(words.word[3] >> 16 * axis);
    }
    return tile;
}

constexpr float RUN_MIDDLE = (WARP_RUN - 1) / 2.0F;

/* The cubics take the rows below its middle. */
struct Column {
    int x, first;
    Cubic places[2];
};

DEVICE Column column_of(const Tile &tile, int x, int first)
{
    constexpr Real step = 1 / static_cast<Real>(TILE_MIDDLE);
    const Real t = in_patch(static_cast<Real>(first) + RUN_MIDDLE);
    Column column = {x, first, {}};
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        if (tile.flags & (WARP_LISTED | WARP_HIDDEN))
            break;
        const Cubic cut = cut_patch(tile, axis, x, first);
        const Real bend = 3 * t * cut.terms[3] + cut.terms[2];
        column.places[axis] = {{value_of(cut, t), ((bend + cut.terms[2]) * t + cut.terms[1]) * step,
                                bend * (step * step), cut.terms[3] * (step * step * step)}};
    }
    return column;
}

/* Even and odd powers are summed apart, since two samples as far from the middle share both sums. */
DEVICE void place_in_column(const Tile &, const Column &column, int down, Real (&place)[2])
{
    const Real t = static_cast<Real>(down) - RUN_MIDDLE;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const Real *terms = column.places[axis].terms;
        place[axis] = (terms[3] * (t * t) + terms[1]) * t + (terms[2] * (t * t) + terms[0]);
    }
}

template <bool Widens>
DEVICE Spot listed_spot(const Tile &tile, int index)
{
    constexpr uint32_t one = 1 << WARP_LIST_FRACTION_BITS;
    const bool has_widths = Widens && tile.flags & WARP_WIDENED;
    const DeviceAddress entry = indexed(tile.data, index, has_widths ? 16 : 8);
    const Words2 place = load<Words2>(entry);
    const Words2 widths = load<Words2>(entry + (has_widths ? 8 : 0));
    Spot spot;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        spot.whole[axis] = static_cast<int>(place.word[axis] / one) - WARP_LIST_MARGIN;
        spot.fraction[axis] = float_from(place.word[axis] % one, 0) / one;
        spot.width[axis] = has_widths ? as_float(widths.word[axis]) : 1;
    }
    spot.seam = place.word[0] == WARP_AT_SEAM ? place.word[1] : 0;
    return spot;
}

template <bool Widens>
DEVICE Spot spot_in_column(const WarpParams &params, const Tile &tile, const Column &column, int down)
{
    const int y = column.first + down;
    if (tile.flags & WARP_LISTED)
        return listed_spot<Widens>(tile, y * WARP_TILE + column.x);
    Real place[2];
    place_in_column(tile, column, down, place);
    Spot spot = {};
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        set_place(spot, axis, tile.origin[axis], place[axis]);
        spot.width[axis] = 1;
        if (Widens && tile.flags & WARP_WIDENED) {
            const Real scale =
                value_of(cut_patch(tile, 2 + axis, column.x, column.first), in_patch(static_cast<Real>(y)));
            spot.width[axis] = width_at(params, static_cast<float>(scale));
        }
    }
    return spot;
}
