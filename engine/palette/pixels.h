/* Frames as the palette kernels read them: a word for each pixel, in aligned rows. */
#pragma once

#include "engine/gpu_filter.h"
#include "kernels/palette/palette.h"

/* Starts zeroed. */
typedef struct Pixels {
    bool keeps_previous; /* may be set at the start */
    SampleGrid current;
    SampleGrid previous; /* without an address, unless it is kept and has the same size */
    int width, height;

    PassRunner runner;
    GpuScratch scratch[2];
} Pixels;

/* The frame's visible part, as RGB with alpha. */
Video pixels_video(const AVFrame *frame);

/* Queues the conversion of the next frame, on a stream that is ready for work. */
int pixels_take(Pixels *pixels, GpuFilter *gpu, const AVFrame *frame);

GpuGrid pixels_tiles(const Pixels *pixels);

/* Call it before the stream is closed. */
void pixels_free(Pixels *pixels, GpuStream *stream);
