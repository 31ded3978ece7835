/* Draws a frame of any format and colours over another. */
#pragma once

#include "engine/pass/pass.h"

typedef struct Layer {
    const AVFrame *frame;
    int x, y; /* on a chroma boundary of the main picture, and perhaps outside it */
    double opacity;
    bool premultiplied;
} Layer;

/* Starts zeroed. */
typedef struct Blender {
    PassRunner runner;
    GpuScratch scratch;
} Blender;

/* The part of the main picture that the layer changes; its width is 0 if there is none. */
Rect layer_area(const Layer *layer, const Video *main);

/* Queues the work, between gpu_begin() and gpu_end(), for a layer that changes something. */
int blender_run(Blender *blender, GpuStream *stream, const Layer *layer, AVFrame *main);

/* Call it before the stream is closed. */
void blender_free(Blender *blender, GpuStream *stream);
