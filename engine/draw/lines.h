/* Painting boxes and grids on a frame, in place. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/stream.h"

typedef struct Lines {
    Rect cell; /* the box, or one cell of the grid; it may lie anywhere */
    int thickness;
    bool is_grid;
} Lines;

typedef struct Brush {
    int samples[4]; /* as a Paint's */
    double opacity;
    bool replaces; /* it is opaque, and sets alpha too */
    bool inverts;  /* luma, or R, G and B */
    bool as_stock; /* each pixel paints its chroma sample anew, and fractions are cut off */
} Brush;

/* Whether any pixel of a picture of this size may be painted. */
bool lines_show(const Lines *lines, int width, int height);

/* Queues the painting. The image's planes are aligned. */
int lines_paint(GpuStream *stream, const Image *image, const Lines *lines, const Brush *brush);
