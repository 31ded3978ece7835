/* The floor: a kernel that only reads and writes as many bytes as a filter must. */
#pragma once

#include "kernels/lib/abi.h"

#define PLAIN_COPY_THREADS 256
#define PLAIN_COPY_VECTORS 4 /* for each thread */

typedef struct PlainCopyParams {
    DeviceAddress from, to;
    int32_t read_vectors, written_vectors; /* of 16 bytes */
    int64_t idle_steps;                    /* first keep the GPU busy for this long */
} PlainCopyParams;
KERNEL_SIZE(PlainCopyParams, 32)
KERNEL_OFFSET(PlainCopyParams, idle_steps, 24)
