/* The resample kernel: a separable filter, down into shared memory and then across, in one launch.
 *
 * Both directions multiply by a banded matrix, four outputs (a group) at a time. The kernel sees only samples:
 * interleaving, channel order, range and an RGB to YUV matrix are all in the horizontal weights.
 */
#pragma once

#include "kernels/lib/samples.h"
#include "video/weight_tables.h"

#define RESAMPLE_MAX_JOBS 4
#define RESAMPLE_TILE_GROUPS_Y 8
#define RESAMPLE_TILE_SAMPLES 256 /* source samples across a tile */
#define RESAMPLE_RUN 8            /* source samples across a thread */
#define RESAMPLE_THREADS 256
/* The `wide` variant walks several tiles for each output and sums in two levels, which keeps long sums precise. */
#define RESAMPLE_NARROW_MAX_SPAN_Y 128
#define RESAMPLE_WIDE_MAX_GROUPS (RESAMPLE_THREADS / RESAMPLE_TILE_GROUPS_Y)
/* The weights make up for raw_sample()'s factor of 2^-149 between them. */
#define RESAMPLE_EXPONENT_Y 100
#define RESAMPLE_EXPONENT_X 49

KERNEL_SIZE(ResampleAxis, 40)

/* One output plane. Jobs follow each other along the grid. */
typedef struct ResampleJob {
    SampleSource source;
    SampleTarget target;
    ResampleAxis x, y;
    int32_t skipped; /* samples before the picture, where the source was widened to an aligned address */
    int32_t tile_groups_x;
    int32_t tiles_x;
    int32_t first_block;
} ResampleJob;
KERNEL_SIZE(ResampleJob, 240)
KERNEL_OFFSET(ResampleJob, x, 144)
KERNEL_OFFSET(ResampleJob, skipped, 224)

typedef struct ResampleParams {
    ResampleJob jobs[RESAMPLE_MAX_JOBS];
    int32_t job_count;
    int32_t unused;
} ResampleParams;
KERNEL_SIZE(ResampleParams, 968)
KERNEL_OFFSET(ResampleParams, job_count, 960)
