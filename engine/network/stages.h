/* Which kernel runs each of a network's layers, and which layers share a launch. */
#pragma once

#include "kernels/lib/kernel.h"
#include "kernels/network/chain.h"
#include "network.h"

typedef struct Stage {
    int first, count; /* of its layers; only the last one's map is in memory */
    const GpuKernel *kernel;
    const ChainShape *chain; /* or NULL */
    bool tensor_cores;
} Stage;

static inline int groups_in(int channels)
{
    return (channels + CELL_CHANNELS - 1) / CELL_CHANNELS;
}

/* The map that a stage leaves. */
static inline int stage_output(const Stage *stage)
{
    return stage->first + stage->count;
}

/* Whether a chain does the layer's first step in its registers. */
bool chain_activates(const Layer *layer);

/* `stages` has room for one for each layer. Returns how many there are. */
int network_stages(const Network *network, bool tensor_cores, Stage *stages);
