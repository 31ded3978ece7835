/* The kernel that turns a palette's indices into four bytes of colour. */
#pragma once

#include "kernels/lib/abi.h"

#define EXPAND_THREADS_X 32
#define EXPAND_THREADS_Y 8
#define EXPAND_COLUMNS 4 /* for each thread */
#define EXPAND_COLOURS (EXPAND_THREADS_X * EXPAND_THREADS_Y)

/* Rows of both pictures are aligned, and padded, to whole threads. */
typedef struct ExpandParams {
    DeviceAddress indices, pixels;
    int32_t index_pitch, pixel_pitch;
    int32_t width, height;
    uint32_t palette[EXPAND_COLOURS];
} ExpandParams;
KERNEL_SIZE(ExpandParams, 1056)
KERNEL_OFFSET(ExpandParams, palette, 32)
