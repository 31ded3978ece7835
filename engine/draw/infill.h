/* Hiding a rectangle of a frame, in place, with what lies around it. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/stream.h"

typedef struct Infill {
    Rect area; /* within the picture */
    AVRational aspect;
    bool outlines;
    /* The border is the samples of the pixels just outside the area, even those that the area shares. At the picture's
     * edge it is the area's own last ones. */
    bool as_stock;
} Infill;

/* Queues the work. Sides at the picture's edge are not read. If all four are there, nothing changes. */
int infill_run(GpuStream *stream, const Image *image, const Infill *infill);
