/* The kernel that measures one scale of VIF, and makes the pictures of the next. */
#pragma once

#include "luma.h"

#define VIF_SCALES 4
#define VIF_THREADS 256
#define VIF_TILE_WIDTH 240
#define VIF_TILE_HEIGHT 8

/* Information is counted in bits times VIF_BIT, and variance in squared 8-bit codes times VIF_VARIANCE. */
#define VIF_BIT 2048
#define VIF_VARIANCE 65536

/* A sample is flat where the reference varies less than the eye's own noise. */
enum { VIF_KEPT_INFORMATION, VIF_OFFERED_INFORMATION, VIF_FLAT_SAMPLES, VIF_FLAT_VARIANCE, VIF_SUMS };

/* After scale 0, a word holds 16 bits of the reference and, above them, 16 of the distorted picture. */
typedef struct VifParams {
    LumaPair pictures; /* read at scale 0 */
    SampleGrid words;  /* read at the others */
    SampleGrid halved;
    DeviceAddress sums;
    int32_t width, height;
    float gain_limit;
    int32_t unused;
} VifParams;
KERNEL_SIZE(VifParams, 96)
KERNEL_OFFSET(VifParams, sums, 72)
