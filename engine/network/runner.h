/* Runs a network on the GPU, in as few tiles as its scratch memory allows. Tiles change no value. */
#pragma once

#include "hwctx/stream.h"
#include "network.h"

typedef struct NetworkRunner NetworkRunner;

typedef struct RunnerSettings {
    size_t scratch;    /* the most bytes for maps */
    int margin;        /* pixels of the last map that `write` reads around a tile */
    bool tensor_cores; /* use them, if the GPU has them */
} RunnerSettings;

/* The two ends of a run, which are called once for each tile and queue their work on the stream. */
typedef struct NetworkEnds {
    void *opaque;
    /* Fills the view's area of the picture, in whole cells. */
    int (*read)(void *opaque, const MapView *picture);
    /* Takes `tile` of the last map. Its left and top are multiples of 4. The view has the margin too, as far as the map
     * goes. */
    int (*write)(void *opaque, const MapView *result, MapArea tile);
} NetworkEnds;

/* These two need the context to be current, and log their failures. The network must outlive the runner. */
int network_runner_create(NetworkRunner **runner, GpuStream *stream, const Network *network,
                          const RunnerSettings *settings);
int network_run(NetworkRunner *runner, GpuStream *stream, const NetworkEnds *ends);

/* Call it before the stream is closed. */
void network_runner_free(NetworkRunner **runner, GpuStream *stream);
