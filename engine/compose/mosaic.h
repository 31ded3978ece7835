/* Where the inputs of a stack go, worked out from their sizes. */
#pragma once

#include "plugin/filter.h"
#include "video/video.h"

/* Starts zeroed. */
typedef struct Mosaic {
    int width, height;
    int count;
    Rect tiles[FILTER_MAX_INPUTS];
    Rect *gaps; /* what no tile covers */
    int gap_count;
} Mosaic;

/* Both take the count and the tiles' sizes, and set the tiles' places and the whole size. */
int mosaic_arrange_grid(const Filter *filter, Mosaic *mosaic, int columns);

/* `layout` is xstack's option. */
int mosaic_arrange_layout(const Filter *filter, Mosaic *mosaic, const char *layout);

int mosaic_find_gaps(Mosaic *mosaic);
void mosaic_free(Mosaic *mosaic);
