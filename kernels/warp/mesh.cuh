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

/* What is left of the patch's `index`-th bicubic along a row or down a column. */
template <bool IsRow>
DEVICE Cubic cut_patch(const Tile &tile, int index, int line)
{
    const Real t = in_patch(static_cast<Real>(line));
    Cubic cut = {};
    UNROLL
    for (int power = 3; power >= 0; power--) {
        const DeviceAddress address = tile.data + 64 * index + 16 * power;
        const Floats4 terms = load_floats(address);
        const Floats4 residues = FINE && index < 2 ? load_floats(address + 256) : Floats4{};
        Cubic across;
        UNROLL
        for (int i = 0; i < 4; i++) {
            across.terms[i] = FINE ? static_cast<Real>(terms.value[i]) + residues.value[i] : terms.value[i];
            if (IsRow)
                cut.terms[i] = power == 3 ? across.terms[i] : cut.terms[i] * t + across.terms[i];
        }
        if (!IsRow)
            cut.terms[power] = value_of(across, t);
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

struct Row {
    Cubic places[2];
};

/* Its positions are relative to the box. */
DEVICE Row row_of(const Tile &tile, int y)
{
    return {{cut_patch<true>(tile, 0, y), cut_patch<true>(tile, 1, y)}};
}

/* Of the sample at `first` + `x`, where `x` is a constant. */
DEVICE void place_in_row(const Row &row, float first, float x, float (&place)[2])
{
    UNROLL
    for (int axis = 0; axis < 2; axis++)
        place[axis] = static_cast<float>(value_of(row.places[axis], in_patch(first) + x * (1 / TILE_MIDDLE)));
}

struct Column {
    int x;
    Cubic places[2], scales[2];
};

template <bool Widens>
DEVICE Column column_of(const Tile &tile, int x)
{
    Column column = {};
    column.x = x;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        if (!(tile.flags & WARP_LISTED))
            column.places[axis] = cut_patch<false>(tile, axis, x);
        if (Widens && (tile.flags & (WARP_LISTED | WARP_WIDENED)) == WARP_WIDENED)
            column.scales[axis] = cut_patch<false>(tile, 2 + axis, x);
    }
    return column;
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
DEVICE Spot spot_in_column(const WarpParams &params, const Tile &tile, const Column &column, int y)
{
    if (tile.flags & WARP_LISTED)
        return listed_spot<Widens>(tile, y * WARP_TILE + column.x);
    const Real t = in_patch(static_cast<Real>(y));
    Spot spot = {};
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        set_place(spot, axis, tile.origin[axis], value_of(column.places[axis], t));
        spot.width[axis] = Widens ? width_at(params, static_cast<float>(value_of(column.scales[axis], t))) : 1;
    }
    return spot;
}
