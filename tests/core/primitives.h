/* A kernel that calls the device primitives, so that each back end is held to the same arithmetic. */
#pragma once

#include "kernels/lib/abi.h"

#define PRIMITIVES_THREADS 32

typedef struct PrimitiveCase {
    uint32_t a, b;
    float x;
    uint32_t funnel, distances, dot, signed_dot, shorts_dot, bits, halves, votes;
    float root, inverse_root, cosine, floor;
    uint32_t unused; /* keeps `a` and `b` aligned as one 64-bit word */
} PrimitiveCase;
KERNEL_SIZE(PrimitiveCase, 64)

typedef struct PrimitiveTotals {
    uint32_t sum, largest, blocks_done, sum_seen_last, grid_height;
} PrimitiveTotals;

typedef struct PrimitivesParams {
    DeviceAddress cases, totals;
} PrimitivesParams;
KERNEL_SIZE(PrimitivesParams, 16)
