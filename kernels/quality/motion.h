/* The kernel that sums the blurred difference between two frames, and keeps a copy of the later one. */
#pragma once

#include "luma.h"

#define DIFFERENCE_THREADS 256
#define DIFFERENCE_TILE_WIDTH 252
#define DIFFERENCE_TILE_HEIGHT 16

/* What one 8-bit code adds to the sum. */
#define DIFFERENCE_CODE 256

typedef struct DifferenceParams {
    LumaPair frames; /* the earlier one first */
    SampleGrid copy;
    DeviceAddress sum;
    int32_t width, height;
} DifferenceParams;
KERNEL_SIZE(DifferenceParams, 72)
KERNEL_OFFSET(DifferenceParams, sum, 56)
