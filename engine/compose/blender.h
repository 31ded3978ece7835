/* Draws a frame of any format and colours over another. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/view.h"

typedef struct Layer {
    const AVFrame *frame;
    int x, y; /* on a chroma boundary of the main picture, and perhaps outside it */
    double opacity;
    bool premultiplied;
} Layer;

/* The part of the main picture that the layer changes; its width is 0 if there is none. */
Rect layer_area(const Layer *layer, const Video *main);

/* Queues the work for a layer that changes something. */
int blender_run(Converter *converter, GpuFilter *gpu, const Layer *layer, AVFrame *main);
