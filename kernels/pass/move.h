/* The move and turn kernels: copy planes byte for byte, at any alignment. The first can mirror rows, and the second
 * transposes. A negative pitch mirrors columns. Blocks after the jobs' own paint `border`. */
#pragma once

#include "fill.h"

#define MOVE_MAX_JOBS 32
#define MOVE_ROWS 4 /* down, for each thread, which is one vector wide */
/* A thread turns a square that is one vector wide. A block has this many, across and down the source. */
#define TURN_SQUARES_X 16
#define TURN_SQUARES_Y 8

/* One plane. Jobs follow each other along the blocks. */
typedef struct MoveJob {
    DeviceAddress from, to;
    int32_t from_pitch, to_pitch;
    int32_t width, height; /* of the source, in pixels */
    int32_t pixel_bytes;   /* 1, 2, 4 or 8; the target is aligned to it */
    int32_t blocks_x;
    int32_t first_block;
    int32_t unused;
} MoveJob;
KERNEL_SIZE(MoveJob, 48)
KERNEL_OFFSET(MoveJob, first_block, 40)

typedef struct MoveParams {
    MoveJob jobs[MOVE_MAX_JOBS];
    int32_t job_count;
    int32_t block_count;
    int32_t mirrored;
    int32_t unused;
    FillParams border;
} MoveParams;
KERNEL_SIZE(MoveParams, 2200)
KERNEL_OFFSET(MoveParams, border, 1552)
