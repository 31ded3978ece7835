/* Puts shaped text on a canvas, with its box, shadow and border. Lengths are in pixels. */
#pragma once

#include "canvas.h"
#include "shaping.h"

/* Both of a pair mean the centre. */
enum { ALIGN_LEFT = 1, ALIGN_RIGHT = 2, ALIGN_TOP = 4, ALIGN_BOTTOM = 8 };

/* What y is the position of. */
enum { ANCHOR_TEXT, ANCHOR_BASELINE, ANCHOR_FONT };

typedef struct TextStyle {
    uint8_t colour[4], box_colour[4], border_colour[4], shadow_colour[4];
    int has_box, box_width, box_height; /* a side of 0 fits the text */
    Margins box_margins;
    int border, shadow_x, shadow_y, line_spacing;
    int alignment, anchor, stays_inside;
} TextStyle;

typedef struct TextBlock {
    const ShapedText *shaped;
    Font *font;
    const TextStyle *style;
    double x, y, opacity;
    bool is_old; /* as before FFmpeg 6.1: on whole pixels, and each line as tall as the glyphs of all */
} TextBlock;

static inline int64_t pixels_covering(int64_t sixty_fourths)
{
    return (sixty_fourths + 63) >> 6;
}

int64_t text_block_line_height(const TextBlock *block); /* in 64ths */
int64_t text_block_height(const TextBlock *block);

int text_block_draw(TextBlock block, Canvas *canvas);
