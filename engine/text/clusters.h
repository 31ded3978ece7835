/* Grapheme clusters: the characters that a reader sees as one, and that one font has to draw. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define EMOJI_SELECTOR 0xFE0F

typedef enum Presentation {
    PRESENT_PLAINLY,
    PRESENT_AS_TEXT, /* a variation selector asks for no colour */
    PRESENT_AS_EMOJI,
} Presentation;

typedef struct Cluster {
    const uint32_t *characters;
    int length;
    Presentation presentation;
} Cluster;

/* The cluster that starts a line's last `count` characters, of which there is at least one. */
Cluster first_cluster(const uint32_t *characters, int count);

/* Joiners, selectors and tags: a font need not have a glyph for them. */
bool is_hidden_in_cluster(uint32_t character);

/* Spaces, controls and format characters, which leave no ink. */
bool is_blank(uint32_t character);
