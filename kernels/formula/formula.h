/* The formula kernel, which runs a program for each sample, and the one that prepares sums for it. */
#pragma once

#include "bytecode.h"
#include "kernels/lib/samples.h"

#define FORMULA_THREAD_SAMPLES 4
#define FORMULA_WARP_SAMPLES (32 * FORMULA_THREAD_SAMPLES)
#define FORMULA_MAX_WARPS 8 /* a block has fewer where its programs need many slots */
#define FORMULA_SOURCES 8

/* One component to read. Without an address it is 0 everywhere. */
typedef struct FormulaSource {
    SampleGrid grid;
    DeviceAddress sums; /* a double for each sample: the total of those that are not below it or to its right */
    int32_t width, height;
    int32_t last_x, last_y;   /* coordinates are clamped to these */
    int32_t shift_x, shift_y; /* and then shifted down */
} FormulaSource;
KERNEL_SIZE(FormulaSource, 48)

/* One component to write. */
typedef struct FormulaJob {
    SampleGrid target;
    DeviceAddress program;
    int32_t width, count;
    int32_t shift_x, shift_y; /* from a sample's place up to X and Y */
} FormulaJob;
KERNEL_SIZE(FormulaJob, 40)

typedef struct SampleCoding {
    int32_t bytes, shift;
    uint32_t highest;
} SampleCoding;

typedef struct FormulaParams {
    FormulaJob jobs[4]; /* by block_y() */
    FormulaSource sources[FORMULA_SOURCES];
    SampleCoding coding;
    int32_t interpolates;
    int32_t slots, warps;
} FormulaParams;
KERNEL_SIZE(FormulaParams, 568)
KERNEL_OFFSET(FormulaParams, coding, 544)

#define SUMMED_AREA_WARPS 4

/* It is launched twice: with a warp for each row, and then with a thread for each column. */
typedef struct SummedAreaParams {
    FormulaSource source;
    DeviceAddress row_sums; /* 32 bits for each sample */
    SampleCoding coding;
    int32_t down;
} SummedAreaParams;
KERNEL_SIZE(SummedAreaParams, 72)
