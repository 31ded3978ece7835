/* The kernel that sums what XPSNR needs of each block of a picture. A block of threads takes one of those.
 *
 * Activity is measured on cells, which are single samples, or sums of 2x2 in a large picture. The cells of each frame
 * are stored for the next frames, so that no frame has to be held. */
#pragma once

#include "measure.h"

/* A plane of both pictures. Addresses and pitches are multiples of 16. */
typedef struct XpsnrPlane {
    DeviceAddress addresses[2];
    int32_t pitches[2];
    int32_t row_bytes, rows;
    int32_t block_bytes, block_rows; /* a row of a block has fewer vectors than there are threads */
} XpsnrPlane;
KERNEL_SIZE(XpsnrPlane, 40)

typedef struct XpsnrSums {
    uint64_t squared_errors[3]; /* in the order of the planes, and of the samples in one that has two components */
    float spatial, temporal;    /* summed as integers; the first leaves out the cells on the picture's edge */
} XpsnrSums;
KERNEL_SIZE(XpsnrSums, 32)

typedef struct XpsnrParams {
    XpsnrPlane planes[3]; /* the first of the first picture gives the activity */
    DeviceAddress results;
    DeviceAddress cells;
    /* Of the frame before, and the one before that; 0 stands for zeros. Temporal activity is the second difference of
     * the three, which is a first difference if these two are the same. */
    DeviceAddress earlier_cells[2];
    int32_t cells_pitch; /* a cell takes as many bytes as one of its rows of samples */
    int32_t plane_count;
    int32_t shift;
    uint32_t highest_code;
} XpsnrParams;
KERNEL_SIZE(XpsnrParams, 168)
KERNEL_OFFSET(XpsnrParams, results, 120)
