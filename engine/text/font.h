/* The user's font with its fallbacks, and a cache of their glyphs' extents and masks. Lengths are in 64ths of a pixel
 * unless named so. */
#pragma once

#include "canvas.h"
#include "fallback.h"
#include "glyph.h"
#include FT_STROKER_H

#define MAX_FONT_PIXELS 4096
#define MAX_BORDER_PIXELS 1024
/* Glyphs are placed to a quarter of a pixel. */
#define GLYPH_PHASE_STEP 16

/* Starts zeroed. */
typedef struct Font {
    const Filter *filter;
    FT_Library library;
    FT_Stroker stroker;
    Face chosen;
    Fallback fallback;
    int load_flags;
    int pixels, default_pixels;
    int64_t ascender, descender, line_height; /* the chosen face's */
    Cache *cache;
} Font;

/* It holds until the font's size changes. */
typedef struct GlyphId {
    const Face *face;
    uint32_t index;
} GlyphId;

/* There is no padding. */
typedef struct GlyphLook {
    int border_pixels;   /* by which it is grown */
    int right, down;     /* where the pen is in its pixel */
    uint8_t text_rgb[4]; /* for a colour glyph's layers that have none of their own; the last is 0 */
} GlyphLook;

typedef struct GlyphImage {
    Mask mask;
    int left_pixels, top_pixels; /* from the pen to the mask's corner; down is positive */
    bool is_picture;             /* it has colours of its own, and the mask is its alpha */
} GlyphImage;

/* Opens `path`, or where that is NULL the installed font of this name. */
int font_open(Font *font, const Filter *filter, const char *path, const char *name, int load_flags);

static inline bool font_is_open(const Font *font)
{
    return font->library;
}

int font_set_size(Font *font, int pixels);

/* A twin has no fallbacks, as the stock filter has none. */
int font_face_for(Font *font, Cluster cluster, const Face **face);

/* The chosen face's glyph. */
GlyphId font_glyph_of(const Font *font, uint32_t character);

/* Up is positive, as in the font. */
int font_glyph_box(Font *font, GlyphId glyph, FT_BBox *box);

/* Hinted, and cut to whole pixels. */
int font_glyph_advance(Font *font, GlyphId glyph, int32_t *advance);

int font_glyph_image(Font *font, Canvas *canvas, GlyphId glyph, GlyphLook look, GlyphImage *image);

/* For when the masks are gone. */
void font_forget_glyphs(Font *font);

void font_close(Font *font);
