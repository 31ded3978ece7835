/* A face's glyph as the font has it: an outline, or a picture in colour. Nothing here logs. */
#pragma once

#include <libavutil/macros.h>

#include "face.h"
#include FT_GLYPH_H

/* Twice the largest font size. */
#define MAX_PICTURE_SIDE 8192

/* Premultiplied BGRA, with no gap after a row. Its lengths are still to be multiplied by `scale`. */
typedef struct ColourBitmap {
    uint8_t *pixels;
    int width, height;
    int left, top; /* from the pen to the corner; up is positive */
    double scale;
} ColourBitmap;

/* It has an outline, pixels, or neither if there is nothing to show. */
typedef struct Glyph {
    FT_Glyph outline;
    ColourBitmap bitmap;
    FT_BBox box; /* at the face's size, in 64ths of a pixel */
} Glyph;

static inline FT_BBox box_union(FT_BBox a, FT_BBox b)
{
    return (FT_BBox){FFMIN(a.xMin, b.xMin), FFMIN(a.yMin, b.yMin), FFMAX(a.xMax, b.xMax), FFMAX(a.yMax, b.yMax)};
}

/* `text_rgb` is for the layers that ask for the text's colour. A picture beyond the limit is FT_Err_Raster_Overflow.
 * Call glyph_free() after a failure too. */
FT_Error glyph_load(Glyph *glyph, const Face *face, uint32_t index, int load_flags, const uint8_t text_rgb[3]);

void glyph_free(Glyph *glyph);
