/* Takes drawtext_cuvf's options to a drawing for each frame, and repeats only the steps whose input has changed. */
#pragma once

#include "text_source.h"

enum { CAPTION_X, CAPTION_Y, CAPTION_SIZE, CAPTION_OPACITY, CAPTION_EXPRESSIONS };

/* Starts zeroed, but for the options. */
typedef struct Caption {
    TextSource source; /* these are options, down to `load_flags` */
    TextStyle style;
    char *font_path, *font_name, *colour_template;
    char *formulas[CAPTION_EXPRESSIONS];
    int tab_size, first_number, reorders, load_flags;

    GpuFilter *gpu;
    Expression expressions[CAPTION_EXPRESSIONS];
    TextVariables variables;
    Font font;
    AVBPrint words;
    char *shaped_words; /* what `shaped` was made from at the font's size, or NULL */
    ShapedText shaped;
    bool warned_of_character;
    Canvas canvas;
    bool is_drawn; /* the canvas holds `shaped`, as these two describe it */
    TextBlock drawn;
    TextStyle drawn_style;
} Caption;

void caption_init(Caption *caption, GpuFilter *gpu);

int caption_parse_formulas(Caption *caption);

/* Reads the files and makes a trial, once `variables` have the picture's size. An open font stays open. */
int caption_load(Caption *caption);

/* Whether it lays text out as the stock filter did before FFmpeg 6.1. */
bool caption_has_old_layout(const Caption *caption);

/* Passes the turn's frame on, with the text on it unless the turn is disabled. */
int caption_draw(Caption *caption, Turn *turn);

/* Call it before the stream is closed. It need not have been through caption_init(). */
void caption_free(Caption *caption, GpuStream *stream);
