#include "layer_tables.h"

#include <libavutil/macros.h>

/* Where fields lie in each table's header, and the sizes of its records. */
enum { STACK_COUNT = 2, STACKS = 4, LAYERS = 8, LAYER_COUNT = 12, STACK_BYTES = 6, LAYER_BYTES = 4 };
enum { COLOURS = 8, FIRST_PALETTE = 12, COLOUR_BYTES = 4 };
#define TEXT_COLOUR 0xFFFF

static uint64_t number_at(const FontTable *table, uint64_t offset, int bytes)
{
    uint64_t number = 0;
    for (int i = 0; i < bytes && offset + bytes <= table->size; i++)
        number = number << 8 | table->bytes[offset + i];
    return number;
}

LayerRange layers_of(const LayerTables *tables, uint32_t glyph)
{
    const FontTable *table = &tables->layers;
    for (uint64_t low = 0, high = number_at(table, STACK_COUNT, 2); low < high;) {
        const uint64_t middle = (low + high) / 2, stack = number_at(table, STACKS, 4) + middle * STACK_BYTES;
        const uint64_t found = number_at(table, stack, 2);
        if (found == glyph) {
            const uint64_t first = number_at(table, stack + 2, 2), end = first + number_at(table, stack + 4, 2);
            return (LayerRange){(int)first, (int)FFMAX(first, FFMIN(end, number_at(table, LAYER_COUNT, 2)))};
        }
        if (found < glyph)
            low = middle + 1;
        else
            high = middle;
    }
    return (LayerRange){0};
}

GlyphLayer layer_at(const LayerTables *tables, int index)
{
    const FontTable *table = &tables->layers, *palettes = &tables->palettes;
    const uint64_t record = number_at(table, LAYERS, 4) + (uint64_t)index * LAYER_BYTES;
    const uint64_t entry = number_at(table, record + 2, 2);
    const uint64_t colour =
        number_at(palettes, COLOURS, 4) + (number_at(palettes, FIRST_PALETTE, 2) + entry) * COLOUR_BYTES;
    GlyphLayer layer = {(uint32_t)number_at(table, record, 2), entry == TEXT_COLOUR};
    for (int c = 0; c < 4; c++)
        layer.bgra[c] = (uint8_t)number_at(palettes, colour + c, 1);
    return layer;
}
