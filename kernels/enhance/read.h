/* The kernel that fills a network's first map from a frame. Each thread makes a short column of cells. */
#pragma once

#include "kernels/lib/samples.h"
#include "kernels/network/maps.h"
#include "video/weight_tables.h"

#define READ_THREADS_X 32
#define READ_THREADS_Y 4
#define READ_ROWS 8 /* for each thread */

/* How chroma lies along one axis. */
typedef struct ChromaAxis {
    DoublingWeights weights;
    int32_t shift;
    int32_t offset; /* 1 if a crop has cut the first pixel off its pair */
    int32_t last;
    int32_t unused;
} ChromaAxis;
KERNEL_SIZE(ChromaAxis, 64)

typedef struct ReadParams {
    MapView map;
    SampleGrid grids[3];
    ChromaAxis x, y;
    float matrix[3][4];    /* from stored samples and 1 to channels */
    int32_t width, height; /* of the frame, whose edge is repeated as far as the map goes */
    int32_t first_row;     /* of the first threads; it is the first of a pair that shares chroma */
    int32_t reads_chroma;
    int32_t bytes;
    uint32_t mask;
} ReadParams;
KERNEL_SIZE(ReadParams, 288)
KERNEL_OFFSET(ReadParams, matrix, 216)
