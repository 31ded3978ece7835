/* Two pictures of one format and size, and a third to write. All rows are aligned for vectors. */
#pragma once

#include "kernels/lib/samples.h"

/* The block of a kernel that uses combine_pair(). Each thread is one vector wide, and block_z() is the plane. */
#define PAIR_THREADS_X 32
#define PAIR_THREADS_Y 4
#define PAIR_ROWS 2

/* Sample i of a row is in lane i % 4, so each lane holds one component. */
typedef struct PlanePair {
    SampleGrid sources[2], target;
    int32_t row_bytes, rows;
    int32_t pixel_shift;      /* log2 of the components that are interleaved */
    int32_t shift_x, shift_y; /* log2 of the pixels that share a sample */
    int32_t unused;
} PlanePair;
KERNEL_SIZE(PlanePair, 72)

typedef struct PicturePair {
    PlanePair planes[4];
    int32_t plane_count;
    int32_t bytes, shift;
    uint32_t highest; /* code */
} PicturePair;
KERNEL_SIZE(PicturePair, 304)
