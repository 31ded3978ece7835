/* The tensor kernel: each thread resamples a short column of pixels with a triangle filter, and stores them as RGB. */
#pragma once

#include "kernels/lib/samples.h"

#define TENSOR_MAX_ITEMS 8
#define TENSOR_THREADS_X 32
#define TENSOR_THREADS_Y 4
#define TENSOR_ROWS 2          /* for each thread */
#define TENSOR_STRIP_SAMPLES 6 /* read from a row at a time */

/* Output pixel i is centred on sample origin + i * advance. These two and the radius have 32 fraction bits. */
typedef struct TensorAxis {
    int64_t origin;
    int64_t advance;
    int64_t radius;
    float slope; /* 1 / radius */
    int32_t last;
} TensorAxis;
KERNEL_SIZE(TensorAxis, 32)

typedef struct TensorItem {
    SampleGrid grids[3]; /* grey has only the first */
    TensorAxis x[2];     /* for the first component, then for the other two */
    TensorAxis y[2];
    float matrix[3][4];               /* from stored samples and 1 to colours */
    int32_t left, top, width, height; /* of the picture in the tensor */
    int32_t bytes;
    uint32_t mask;
    int32_t dense[2]; /* a strip's samples are adjacent and in order */
} TensorItem;
KERNEL_SIZE(TensorItem, 256)
KERNEL_OFFSET(TensorItem, matrix, 176)

/* Each item is a layer of the grid. Steps are in bytes. */
typedef struct TensorParams {
    DeviceAddress address;
    int64_t item_step;
    int64_t channel_step;
    int32_t pixel_step;
    int32_t element_bytes; /* 1, 2 and 4 stand for u8, f16 and f32 */
    int32_t width, height;
    int32_t unused;
    float fill[3];
    float gain[3], bias[3]; /* from colours to elements */
    TensorItem items[TENSOR_MAX_ITEMS];
} TensorParams;
KERNEL_SIZE(TensorParams, 2128)
KERNEL_OFFSET(TensorParams, items, 80)
