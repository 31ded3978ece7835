/* Turns text into lines of positioned glyphs. Lengths are in 64ths of a pixel. */
#pragma once

#include "line.h"

typedef struct ShapedGlyph {
    GlyphId id;
    int line;
    int64_t x, y; /* from the start of its line's baseline; down is positive */
    int64_t line_width;
    FT_BBox box;
} ShapedGlyph;

/* Starts zeroed. Boxes are the unions of glyphs' own, each taken at the origin. */
typedef struct ShapedText {
    List glyphs;
    int line_count;
    int64_t width;
    FT_BBox box, first_line_box, last_line_box;
    uint32_t missing_character; /* the first that no face could draw, or 0 */
} ShapedText;

typedef struct ShapingRules {
    int tab_size;
    bool reorder; /* without it, right-to-left text is taken in the order given */
    bool is_old;  /* as before FFmpeg 6.1: a glyph for each character, on whole pixels. Not for right-to-left text. */
} ShapingRules;

/* Bytes that are not UTF-8 become U+FFFD. */
int shape_text(ShapedText *shaped, Font *font, const char *text, ShapingRules rules);
