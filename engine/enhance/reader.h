/* From a frame to a network's first map. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/stream.h"
#include "kernels/enhance/read.h"

/* The map gets R, G and B if `channels` is AVCOL_SPC_RGB, and otherwise that matrix's luma. */
int map_reader_describe(ReadParams *reader, const Image *in, enum AVColorSpace channels, void *log);

int map_reader_run(ReadParams *reader, GpuStream *stream, const MapView *map);
