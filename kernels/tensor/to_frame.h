/* The way back from a tensor: each thread turns a block of RGB pixels into a frame's samples. */
#pragma once

#include "kernels/lib/samples.h"

#define TO_FRAME_MAX_ITEMS 8
#define TO_FRAME_THREADS_X 32
#define TO_FRAME_THREADS_Y 4
#define TO_FRAME_COLUMNS 4 /* for each thread */
#define TO_FRAME_ROWS 2

typedef struct ToFrameItem {
    SampleGrid grids[4];     /* the last, if there is one, is made opaque */
    float matrix[3][4];      /* from colours and 1 to codes, as shares of the highest */
    float column_weights[3]; /* for chroma: of the pixel before its two, and of those */
    float row_weights[3];    /* of the row `outer_row`, and of the block's two */
    int32_t outer_row;       /* counted from the block's first */
    int32_t chroma_shift_x, chroma_shift_y;
    int32_t bytes, shift;
    float highest_code;
    int32_t adjacent[4]; /* a component's samples are, and aligned too */
    int32_t interleaved; /* the second and third components are one aligned run */
    int32_t unused;
} ToFrameItem;
KERNEL_SIZE(ToFrameItem, 184)
KERNEL_OFFSET(ToFrameItem, matrix, 64)

/* Each item is a layer of the grid. Steps are in bytes. */
typedef struct ToFrameParams {
    DeviceAddress address;
    int64_t item_step, channel_step, row_step, pixel_step;
    int32_t element_bytes; /* 1, 2 and 4 stand for u8, f16 and f32 */
    int32_t width, height;
    int32_t adjacent;       /* a block's row of one channel is one aligned run */
    float gain[3], bias[3]; /* from elements to colours */
    ToFrameItem items[TO_FRAME_MAX_ITEMS];
} ToFrameParams;
KERNEL_SIZE(ToFrameParams, 1552)
KERNEL_OFFSET(ToFrameParams, items, 80)
