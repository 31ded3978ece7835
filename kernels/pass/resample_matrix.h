/* The resample_matrix kernel: the resample kernel's two banded products, on tensor cores.
 *
 * A warp filters a patch down, straight from global memory, and leaves it in shared memory as halves. The warps
 * then share out the tile of those patches, to filter it across. A half holds a sample of up to 10 bits exactly.
 */
#pragma once

#include "resample.h"

#define MATRIX_MAX_DEPTH 10
/* Log2 of the patches in a tile. Small tiles wait less at their barrier, which pays when shrinking a little. */
#define MATRIX_SMALL_TILE 2
#define MATRIX_LARGE_TILE 3
#define MATRIX_RUN 16 /* source samples across a lane */
#define MATRIX_PATCH_SAMPLES (8 * MATRIX_RUN)
#define MATRIX_PATCH_ROWS BAND_DEPTH_DOWN

/* Outputs across that a warp makes at once. More need more products each, but fill whole sectors of memory. */
#define MATRIX_FEW_OUTPUTS 16
#define MATRIX_MANY_OUTPUTS 32

/* One output plane. Jobs follow each other down the grid. */
typedef struct MatrixJob {
    DeviceAddress source; /* aligned to a run */
    int32_t two_planes;   /* each gives half of a run */
    int32_t apart;        /* bytes from the first half of a run to the second */
    SampleTarget target;
    BandAxis x, y;
    int32_t pitch;
    int32_t count;       /* source samples in a row */
    float gain;          /* of the sums across */
    int32_t outputs;     /* in a group across */
    int32_t patch_shift; /* log2 of the patches across a tile */
    int32_t band_shift;  /* and of the pairs of them down */
    int32_t tile_groups_x;
    int32_t tiles_x;
    int32_t first_block_row;
    int32_t unused;
} MatrixJob;
KERNEL_SIZE(MatrixJob, 184)
KERNEL_OFFSET(MatrixJob, pitch, 144)

typedef struct MatrixParams {
    MatrixJob jobs[RESAMPLE_MAX_JOBS];
    int32_t job_count;
    int32_t bytes;
    int32_t shift; /* unused low bits */
    uint32_t mask; /* of two samples, after that shift */
    float middle;  /* taken from the sums down, since halves are finest near 0 */
    int32_t unused;
} MatrixParams;
KERNEL_SIZE(MatrixParams, 760)
