/* The steady_patches kernel: sums a field of motion up in a few hundred vectors, which the host can fit a camera to. */
#pragma once

#include "kernels/motion/motion.h"

#define PATCH_CELLS 4       /* a side */
#define PATCHES_A_SIDE 32   /* at most; each row of them is a block */
#define PATCH_PLACE_STEPS 4 /* in a pixel */

/* The mean of the cells that agree, in pixels of the search's finest level. */
typedef struct PatchMotion {
    float across, down;
    uint16_t x, y; /* in steps, from the picture's corner */
    float weight;  /* their confidences, as a share of the most that a patch can have */
} PatchMotion;
KERNEL_SIZE(PatchMotion, 16)

typedef struct PatchesHeader {
    float cut_score;
    uint32_t unused[3];
} PatchesHeader;
KERNEL_SIZE(PatchesHeader, 16)

typedef struct PatchesParams {
    MotionField field;
    DeviceAddress cut_score;
    DeviceAddress results;            /* a PatchesHeader, and then the patches row by row */
    int32_t left, top, width, height; /* the cells that they are spread over */
    int32_t columns, rows;
} PatchesParams;
KERNEL_SIZE(PatchesParams, 56)
