/* How kernels are told where samples are and how to round them. Pixel formats reach the GPU only in this form. */
#pragma once

#include "abi.h"

/* Vector access needs the address and the pitch to be multiples of this. */
#define VECTOR_ALIGNMENT 16

/* Item (x, y) is at address + y * pitch + x * step. */
typedef struct SampleGrid {
    DeviceAddress address;
    int32_t pitch;
    int32_t step;
} SampleGrid;
KERNEL_SIZE(SampleGrid, 16)

/* Rows of interleaved samples, which may be gathered from several planes: sample i is item i / 4 of lane i % 4. */
typedef struct SampleSource {
    SampleGrid lanes[4];
    int32_t count; /* samples in a row; with none, every sample reads as 0 */
    int32_t bytes;
    uint32_t mask;      /* the bits of a 32-bit word that belong to samples */
    int32_t contiguous; /* the lanes are one aligned run, which starts at lanes[0] */
} SampleSource;
KERNEL_SIZE(SampleSource, 80)
KERNEL_OFFSET(SampleSource, count, 64)

/* Turns a value from 0 to 1 into a stored sample. */
typedef struct Quantiser {
    float highest_code;
    int32_t shift; /* unused low bits */
    int32_t bytes;
    int32_t dither;
} Quantiser;
KERNEL_SIZE(Quantiser, 16)

/* One plane to write, as rows of adjacent samples. */
typedef struct SampleTarget {
    DeviceAddress address;
    int32_t pitch;
    int32_t count;
    int32_t rows;
    int32_t pixel_shift; /* log2 of the samples in a pixel */
    int32_t aligned;
    int32_t unused;
    Quantiser quantiser;
    float bias[4]; /* added to sample i % 4 */
} SampleTarget;
KERNEL_SIZE(SampleTarget, 64)
KERNEL_OFFSET(SampleTarget, quantiser, 32)
