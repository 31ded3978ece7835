/* From a network's last map to a frame. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/stream.h"
#include "kernels/enhance/write.h"

#define COLOUR_BITS ((1U << ALPHA) - 1) /* one for each component but alpha */

typedef struct WriterSettings {
    enum AVColorSpace channels; /* as for the reader; the luma of a YUV frame is its own matrix's */
    int shuffle;
    double strength; /* below 1, the result is mixed with what the frame holds */
    bool dither;
} WriterSettings;

typedef struct MapWriter {
    WriteParams params;
    bool takes_rgb;
    int chroma_shift_x;
} MapWriter;

/* The pixels of the map that it reads around a tile. */
int map_writer_margin(int colours, int shuffle);

/* A bit for each component whose samples it replaces unseen. The others must be in the frame first. */
unsigned map_writer_replaces(const Image *out, const WriterSettings *settings);

int map_writer_describe(MapWriter *writer, const Image *out, const WriterSettings *settings, void *log);

/* What lies past the frame's edges is left out. */
int map_writer_run(MapWriter *writer, GpuStream *stream, const MapView *map, MapArea tile);
