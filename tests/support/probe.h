/* A kernel for testing the driver layer and the emulator, with some deliberate mistakes. */
#pragma once

#include "kernels/lib/abi.h"

#define PROBE_THREADS 64

enum ProbeAction {
    PROBE_INCREMENT,        /* to[i] = from[i] + 1 */
    PROBE_VECTOR_COPY,      /* 16 bytes for each thread */
    PROBE_REVERSE,          /* through shared memory */
    PROBE_REVERSE_UNSAFELY, /* the same without its barrier */
    PROBE_SUM,              /* by shuffles and an atomic add */
};

typedef struct ProbeParams {
    DeviceAddress from, to;
    int32_t action;
    int32_t unused;
} ProbeParams;
KERNEL_SIZE(ProbeParams, 24)
