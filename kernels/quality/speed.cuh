/* What SpEED's kernels share. They use doubles because the covariance of a smooth picture is nearly singular. */
#pragma once

#include "kernels/lib/ieee.cuh"
#include "speed.h"

DEVICE DeviceAddress value_address(const SpeedPlanes &planes, int plane, int x, int y)
{
    return indexed(planes.address, (plane * planes.height + y) * planes.width + x, sizeof(float));
}

DEVICE float load_float(DeviceAddress address)
{
    return as_float(load<uint32_t>(address));
}

DEVICE DeviceAddress moment_address(DeviceAddress results, int plane, int index)
{
    return results + offsetof(SpeedResults, moments) + (plane * SPEED_MOMENTS + index) * sizeof(int64_t);
}

DEVICE DeviceAddress singular_address(DeviceAddress results, int plane)
{
    return results + offsetof(SpeedResults, singular) + plane * sizeof(uint32_t);
}

/* Over each group of `Lanes` neighbouring threads. */
template <int Lanes>
DEVICE float sum_of_lanes(float value)
{
    UNROLL
    for (int distance = Lanes / 2; distance; distance /= 2)
        value += from_lane(value, thread_x() ^ distance);
    return value;
}
