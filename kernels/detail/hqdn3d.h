/* hqdn3d is one recursion, run along rows, down columns and through time: each result is the sample plus a pull towards
 * the result before, which a table gives for their difference.
 *
 * A small difference never dies out, so no line can be cut into pieces, and the time of a pass is its line's length
 * times the latency of one look-up. Both kernels keep all other work out of that chain. */
#pragma once

#include "kernels/lib/samples.h"

#define HQDN3D_MAX_JOBS 4

/* Samples are widened to 16 bits. Results overshoot by up to 1302, where a bin's middle pulls too far. */
#define HQDN3D_HIGHEST 65535
#define HQDN3D_REACH (65536 + 2048)
/* A table of int16_t covers the differences from -HQDN3D_REACH on, in bins. Only a coarse one fits shared memory. */
#define HQDN3D_BIN_BITS(is_fine) ((is_fine) ? 0 : 4)
#define HQDN3D_ENTRIES(is_fine) (2 * HQDN3D_REACH >> HQDN3D_BIN_BITS(is_fine))

/* Widened pictures lie tile by tile. A tile holds every row of a run of samples before the next run, so that threads
 * which each walk along a row write side by side. */
#define HQDN3D_RUN 8
#define HQDN3D_TILE_SAMPLES 64
#define HQDN3D_TILE_ROWS 32
#define HQDN3D_TILE_BYTES (2 * HQDN3D_TILE_SAMPLES * HQDN3D_TILE_ROWS)

/* A thread for each column of a tile, and one for each run. */
#define HQDN3D_COLUMN_THREADS (HQDN3D_TILE_SAMPLES + HQDN3D_TILE_SAMPLES / HQDN3D_RUN * HQDN3D_TILE_ROWS)

/* One plane. */
typedef struct Hqdn3dJob {
    SampleGrid source, target;       /* of pixels */
    SampleGrid others;               /* where the channels that the job does not make come from, if there are any */
    uint32_t other_bytes[2];         /* those channels, as a mask over eight bytes */
    DeviceAddress spatial, temporal; /* tables */
    DeviceAddress across, previous;  /* widened: the pulls along rows, and the last frame's result */
    int32_t count, rows;             /* samples */
    int32_t channels;
    int32_t tile_columns;
} Hqdn3dJob;
KERNEL_SIZE(Hqdn3dJob, 104)

typedef struct Hqdn3dParams {
    Hqdn3dJob jobs[HQDN3D_MAX_JOBS]; /* by block_y() */
    uint32_t mask;                   /* the bits of a 32-bit word that belong to 16-bit samples */
    int32_t spare_bits;              /* above those */
    uint32_t middles;                /* what widening adds to such a word, so that narrowing rounds */
    int32_t starts;                  /* there is no last frame, so the source stands for it */
} Hqdn3dParams;
KERNEL_SIZE(Hqdn3dParams, 432)
KERNEL_OFFSET(Hqdn3dParams, mask, 416)
