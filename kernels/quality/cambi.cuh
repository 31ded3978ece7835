/* What CAMBI's kernels share. */
#pragma once

#include "cambi.h"
#include "kernels/lib/device.cuh"

/* The last scale that `suits`. A run-time index would make the compiler copy the parameters to local memory. */
template <typename Test>
DEVICE CambiScale find_scale(const CambiScale (&scales)[CAMBI_SCALES], Test suits)
{
    CambiScale scale = scales[0];
    UNROLL
    for (int i = 1; i < CAMBI_SCALES; i++) {
        const auto take = [&](auto &field, auto value) { field = suits(i) ? value : field; };
        take(scale.plane.levels, scales[i].plane.levels);
        take(scale.plane.width, scales[i].plane.width);
        take(scale.plane.height, scales[i].plane.height);
        take(scale.plane.pitch, scales[i].plane.pitch);
        take(scale.keys, scales[i].keys);
        take(scale.first_tile, scales[i].first_tile);
        take(scale.pooled, scales[i].pooled);
    }
    return scale;
}
