/* The weighted_sum kernel: adds up any number of pictures of one format. Addresses and pitches are multiples of 16. */
#pragma once

#include "kernels/lib/abi.h"

#define SUM_THREADS_X 32 /* each takes one vector */
#define SUM_THREADS_Y 8
#define SUM_LISTED_PICTURES 16

/* A plane of one of the pictures. */
typedef struct SumTerm {
    DeviceAddress address;
    int32_t pitch;
    float weight; /* for raw_weight() */
} SumTerm;
KERNEL_SIZE(SumTerm, 16)

typedef struct SumPlane {
    DeviceAddress address;
    int32_t pitch;
    int32_t row_bytes, rows;
    int32_t first_block_row; /* INT32_MAX if there is no such plane */
    int32_t term_count;
    uint32_t summed; /* the bits of a word that take the sum; the rest are the first picture's */
} SumPlane;
KERNEL_SIZE(SumPlane, 32)

/* A code is (start + the sum) * factor, clamped and rounded to the nearest, or in a tie to the even one. */
typedef struct SumParams {
    SumPlane planes[4];
    SumTerm terms[SUM_LISTED_PICTURES][4]; /* by picture and plane */
    DeviceAddress table;                   /* takes their place if there are more pictures, and is otherwise 0 */
    float start, factor, highest_code;
    uint32_t mask; /* the bits of a word that belong to samples */
    int32_t shift;
    int32_t unused;
} SumParams;
KERNEL_SIZE(SumParams, 1184)
KERNEL_OFFSET(SumParams, table, 1152)
