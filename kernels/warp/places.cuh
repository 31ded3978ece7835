/* Where a tile's samples come from. matrix.cuh and mesh.cuh each give a Tile, and a Column for a thread. */
#pragma once

#include "kernels/lib/samples.cuh"
#include "warp.h"

#if FINE
using Real = double;
#else
using Real = float;
#endif

constexpr float TILE_MIDDLE = (WARP_TILE - 1) / 2.0F;
constexpr float FAR_AWAY = 1 << 20;

/* Positions are at or after `first` and before `last`. */
struct Box {
    int first[2], last[2];
};

/* A thread's samples: `count` down a column of its tile, and where the first goes. */
struct Strip {
    int count;
    DeviceAddress out;
};

struct Spot {
    int whole[2];
    float fraction[2];
    float width[2]; /* of the shape */
    uint32_t seam;  /* an offset in the mesh, or 0 */
};

DEVICE float within_reach(float value)
{
    return smaller(larger(value, -FAR_AWAY), FAR_AWAY);
}

DEVICE void set_place(Spot &spot, int axis, int origin, Real place)
{
    const float whole = round_down(within_reach(static_cast<float>(place)));
    spot.whole[axis] = origin + static_cast<int>(whole);
    const auto fraction = static_cast<float>(place - whole);
    /* In double precision, it may be a hair below 0. */
    spot.fraction[axis] = FINE ? smaller(larger(fraction, -0.5F), 1.0F) : saturate(fraction);
}

DEVICE float width_at(const WarpParams &params, float scale)
{
    const float width = smaller(scale, params.ramp[0] * scale + params.ramp[1]);
    return smaller(larger(width, 1.0F), static_cast<float>(WARP_MOST_WIDENING));
}
