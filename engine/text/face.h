/* One face of a font file, at one size at a time. Nothing here logs. */
#pragma once

#include <stdbool.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

#include "layer_tables.h"

/* Starts zeroed. */
typedef struct Face {
    FT_Face freetype;
    hb_font_t *shaper;
    int number; /* tells the faces of one Font apart */
    bool is_colour;
    LayerTables tables;
    int pixels;
    double scale; /* from FreeType's size to that; not 1 only where the pictures come in fixed sizes */
} Face;

/* These two return AVERROR_INVALIDDATA if the file will not do. Without `takes_colour`, only outlines count. */
int face_open(Face *face, FT_Library library, const char *path, int index, bool takes_colour);
int face_set_size(Face *face, int pixels);

/* Whether it has colour pictures in fixed sizes. */
static inline bool face_has_strikes(const Face *face)
{
    return face->is_colour && FT_HAS_FIXED_SIZES(face->freetype);
}

void face_close(Face *face);
