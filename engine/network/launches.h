/* Queues the kernel of one stage. */
#pragma once

#include "hwctx/stream.h"
#include "tables.h"

typedef struct LaunchContext {
    const Network *network;
    const MapView *views;      /* one for each map */
    const LayerTables *tables; /* one for each layer */
    DeviceAddress table_memory;
    int multiprocessors;
} LaunchContext;

int stage_launch(const Stage *stage, const LaunchContext *context, GpuStream *stream);
