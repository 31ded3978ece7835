/* The kernels that reduce pictures to numbers. Each block stores a result of its own, straight into pinned memory, and
 * the host joins them. That needs no clearing, atomics or copy, and gives the same numbers in every run. */
#pragma once

#include "kernels/lib/abi.h"

#ifndef MEASURE_WARPS
#define MEASURE_WARPS 8
#endif
#define MEASURE_THREADS (32 * MEASURE_WARPS)

/* A block of measure_lines covers this many bytes of every row, or else MEASURE_WARPS whole rows. */
#define LINES_STRIP_BYTES 32

/* A warp of measure_ssim covers this many bytes' and rows' worth of 8x8 windows, which start 4 samples apart. */
#define SSIM_TILE_BYTES (31 * 16)
#define SSIM_TILE_ROWS 4
#define SSIM_UNIT 0x1p36F

typedef enum Quantity {
    BRIGHT_SAMPLES, /* how many are above the threshold */
    ABSOLUTE_ERROR,
    SQUARED_ERROR,
    DISSIMILARITY, /* 1 - SSIM of each window, times SSIM_UNIT */
    BRIGHT_LINES,  /* a bit for each column or row whose mean over all planes, rounded down, is above the threshold */
} Quantity;

/* A plane of one picture, or of two that are laid out alike. Addresses and pitches are multiples of 16. */
typedef struct MeasuredPlane {
    DeviceAddress addresses[2];
    int32_t pitches[2];
    int32_t row_bytes, rows;
    int32_t lanes; /* 2 where two components are interleaved, else 1 */
    int32_t first_block, blocks;
    int32_t unused;
} MeasuredPlane;
KERNEL_SIZE(MeasuredPlane, 48)

typedef struct BlockResult {
    uint64_t lanes[2];
} BlockResult;
KERNEL_SIZE(BlockResult, 16)

typedef struct MeasureParams {
    MeasuredPlane planes[4];
    DeviceAddress results;
    int32_t plane_count;
    int32_t quantity;
    int32_t bytes, shift;
    uint32_t highest_code, threshold;
} MeasureParams;
KERNEL_SIZE(MeasureParams, 224)
KERNEL_OFFSET(MeasureParams, results, 192)
