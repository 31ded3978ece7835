/* Divides a line of text into runs, and finds the order in which they appear. */
#pragma once

#include <fribidi.h>

#include "font.h"

/* A run is shaped at once, and has one direction, script and face. An emoji is a run by itself. */
typedef struct Run {
    int first; /* the index of its first character */
    bool is_emoji;
    const Face *face;
} Run;

/* The arrays have an entry for each character. */
typedef struct Line {
    int length;
    FriBidiChar *characters;
    FriBidiLevel *levels;
    FriBidiStrIndex *from_left; /* the characters' indexes in the order in which they appear */
    hb_script_t *scripts;
    Run *runs;
} Line;

/* Makes room for so many characters. Call line_free() after a failure too. */
int line_reserve(Line *line, size_t count);

/* Fills the other arrays from `characters`. Without `reorder`, right-to-left text is taken in the order given. */
int line_divide(Line *line, Font *font, bool reorder);

void line_free(Line *line);

bool has_right_to_left(const char *text);
