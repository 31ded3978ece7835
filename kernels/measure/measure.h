/* The kernels that reduce pictures to numbers. Each block stores a result of its own, straight into pinned memory, and
 * the host joins them. That needs no clearing, atomics or copy, and gives the same numbers in every run. */
#pragma once

#include "kernels/lib/abi.h"

#define MEASURE_WARPS 8
#define MEASURE_THREADS (32 * MEASURE_WARPS)

/* A block of measure_lines covers this many bytes of every row, or else MEASURE_WARPS whole rows. */
#define LINES_STRIP_BYTES 32

/* A warp of measure_ssim covers this many bytes' and rows' worth of 8x8 windows, which start 4 samples apart. */
#define SSIM_TILE_BYTES (31 * 16)
#define SSIM_TILE_ROWS 4
#define SSIM_UNIT 0x1p36F

/* A warp of changed_blocks covers this many samples' and rows' worth of 8x8 blocks, which also start 4 apart. */
#define CHANGE_TILE_SAMPLES (31 * 16)
#define CHANGE_TILE_ROWS 4
#define GREAT_CHANGE (1 << 21) /* more than a plane has squares of 16x16 */

#define LEVELS 256

typedef enum Quantity {
    BRIGHT_SAMPLES, /* how many are above the threshold */
    ABSOLUTE_ERROR,
    SQUARED_ERROR,
    DISSIMILARITY, /* 1 - SSIM of each window, times SSIM_UNIT */
    BRIGHT_LINES,  /* a bit for each column or row whose mean over all planes, rounded down, is above the threshold */
    /* Blocks whose absolute error in the top 8 bits is above the first limit count 1, and above the second
     * GREAT_CHANGE. Those that start in the first 8 columns are left out. */
    CHANGED_BLOCKS,
    LEVEL_COUNTS, /* a histogram of the top 8 bits for each lane, added up in GPU memory */
} Quantity;

/* A plane of one picture, or of two that are laid out alike. Addresses and pitches are multiples of 16. */
typedef struct MeasuredPlane {
    DeviceAddress addresses[2];
    int32_t pitches[2];
    int32_t row_bytes, rows;
    int32_t lanes; /* 2 where two components are interleaved, else 1 */
    int32_t first_block, blocks;
    int32_t first_lane; /* counted over all planes */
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
    int32_t limits[2];
} MeasureParams;
KERNEL_SIZE(MeasureParams, 232)
KERNEL_OFFSET(MeasureParams, results, 192)
