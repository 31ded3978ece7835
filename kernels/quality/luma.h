/* What the kernels of VIF, ADM and motion share with the host: the brightness that they read, and their totals. */
#pragma once

#include "kernels/lib/samples.h"

typedef struct LumaPair {
    SampleGrid first, second;
    int32_t depth, shift; /* a sample's bits, and the unused ones below them */
} LumaPair;
KERNEL_SIZE(LumaPair, 40)

/* high * 2^32 + low. Blocks add whole numbers to both, so their order cannot change the total. */
typedef struct WideSum {
    int64_t low, high;
} WideSum;
KERNEL_SIZE(WideSum, 16)
