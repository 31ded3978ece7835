/* A colour glyph's bitmap, brought to the text's size, and the border around it. */
#pragma once

#include "glyph.h"

typedef struct GlyphPicture {
    uint8_t *planes; /* from av_malloc(), as ink.h has them, with no gap after a row or a plane */
    int width, height;
    float softness; /* the pixels that an edge takes */
    int left, top;  /* from the pen's pixel to the corner; down is positive */
} GlyphPicture;

/* For a pen that is `right` and `down` of its pixel's corner, in pixels. Shrinking averages over each pixel's area, and
 * enlarging is bilinear. */
int glyph_picture_scale(GlyphPicture *picture, const ColourBitmap *bitmap, double right, double down);

/* Replaces the planes with one: the silhouette, grown by so many pixels in every direction. */
int glyph_picture_grow(GlyphPicture *picture, int border);
