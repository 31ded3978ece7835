/* One font face, and a cache of its glyphs' extents and masks. Lengths are in 64ths of a pixel unless named so. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_STROKER_H
#include <hb.h>

#include "masks.h"
#include "plugin/filter.h"

#define MAX_FONT_PIXELS 4096
#define MAX_BORDER_PIXELS 1024
/* Glyphs are placed to a quarter of a pixel. */
#define GLYPH_PHASE_STEP 16

/* Starts zeroed. */
typedef struct Font {
    const Filter *filter;
    FT_Library library;
    FT_Face face;
    FT_Stroker stroker;
    hb_font_t *shaper;
    int load_flags;
    int pixels, default_pixels;
    struct AVTreeNode *cache;
} Font;

typedef struct GlyphImage {
    Mask mask;
    int left_pixels, top_pixels; /* from the pen to the mask's corner; down is positive */
} GlyphImage;

/* Opens `path`, or where that is NULL the installed font of this name. */
int font_open(Font *font, const Filter *filter, const char *path, const char *name, int load_flags);

int font_set_size(Font *font, int pixels);

/* Up is positive, as in the font. */
int font_glyph_box(Font *font, uint32_t glyph, FT_BBox *box);

/* Hinted, and cut to whole pixels. */
int font_glyph_advance(Font *font, uint32_t glyph, int32_t *advance);

/* The glyph, grown by a border, for a pen that is `right` and `down` of a pixel's corner. */
int font_glyph_image(Font *font, MaskStore *masks, uint32_t glyph, int border_pixels, int right, int down,
                     GlyphImage *image);

/* For when the masks are gone. */
void font_forget_glyphs(Font *font);

void font_close(Font *font);
