/* One face of a font file, at one size at a time. Its glyphs are outlines, or pictures in colour. Nothing here logs. */
#pragma once

#include <stdbool.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_GLYPH_H
#include <hb.h>

/* Starts zeroed. */
typedef struct Face {
    FT_Face freetype;
    hb_font_t *shaper;
    int number; /* tells the faces of one Font apart */
    bool is_colour;
    int pixels;
    double scale; /* from FreeType's size to that; not 1 only where the pictures come in fixed sizes */
} Face;

/* These two return AVERROR_INVALIDDATA if the file will not do. Without `takes_colour`, only outlines count. */
int face_open(Face *face, FT_Library library, const char *path, int index, bool takes_colour);
int face_set_size(Face *face, int pixels);

/* Gives an outline at the face's size, a premultiplied BGRA bitmap that is still to be scaled, or NULL for a glyph that
 * has nothing to show. */
FT_Error face_load_glyph(const Face *face, uint32_t id, int load_flags, FT_Glyph *glyph);

/* The extent of such a glyph at the face's size, in 64ths of a pixel. */
FT_BBox face_glyph_box(const Face *face, FT_Glyph glyph);

void face_close(Face *face);
