/* The kernel that finds each component's lowest and highest sample. */
#pragma once

#include "kernels/lib/samples.h"

#define EXTREMES_WARPS 8

/* One for each component and warp. */
typedef struct SampleRange {
    uint32_t lowest, highest;
} SampleRange;
KERNEL_SIZE(SampleRange, 8)

typedef struct ExtremesParams {
    SampleGrid components[4]; /* one that is absent has address 0 */
    DeviceAddress results;
    int32_t width, height;
    int32_t bytes;
    uint32_t mask;
} ExtremesParams;
KERNEL_SIZE(ExtremesParams, 88)
KERNEL_OFFSET(ExtremesParams, results, 64)
