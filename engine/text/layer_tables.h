/* A font's COLR and CPAL tables, as far as version 0 goes: a glyph is a stack of other glyphs, each in one colour.
 * FreeType reads them only from 2.10 on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct FontTable {
    uint8_t *bytes;
    size_t size; /* 0 if the font has none */
} FontTable;

/* What lies outside a damaged table reads as 0. */
typedef struct LayerTables {
    FontTable layers, palettes;
} LayerTables;

typedef struct LayerRange {
    int first, end; /* from the bottom one up */
} LayerRange;

typedef struct GlyphLayer {
    uint32_t glyph;
    bool has_text_colour;
    uint8_t bgra[4]; /* otherwise: from the first palette, and not premultiplied */
} GlyphLayer;

/* Empty for a plain glyph. */
LayerRange layers_of(const LayerTables *tables, uint32_t glyph);

GlyphLayer layer_at(const LayerTables *tables, int index);
