/* A context of its own with a stream and two buffers, for running the probe kernel. */
#pragma once

#include "gpu.h"
#include "hwctx/memory.h"
#include "probe.h"

DECLARE_GPU_KERNEL(probe);

typedef struct ProbeRig {
    AVBufferRef *device;
    GpuStream stream;
    GpuBuffer from, to; /* PROBE_THREADS words each */
} ProbeRig;

/* `from` holds 0, 1, 2 and so on, and `to` zeroes. The context stays current until the rig is released. */
ProbeRig *new_probe_rig(void);

int launch_probe(ProbeRig *rig, enum ProbeAction action, DeviceAddress from, DeviceAddress to);

/* Reads a buffer through a stream, and waits for only that one. */
const uint32_t *read_words(const GpuBuffer *buffer, CUstream stream);
