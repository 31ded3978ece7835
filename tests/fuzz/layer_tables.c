/* The reader of a font's COLR and CPAL tables. The first byte says where the input is divided between them. */
// sources: engine/text/layer_tables.c
// packages: libavutil
#include <stdlib.h>

#include <libavutil/macros.h>
#include <libavutil/mem.h>

#include "engine/text/layer_tables.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    const size_t first = FFMIN(data[0], size - 1), second = size - 1 - first;
    const LayerTables tables = {{av_memdup(data + 1, first), first}, {av_memdup(data + 1 + first, second), second}};
    for (uint32_t glyph = 0; glyph < 8; glyph++) {
        const LayerRange range = layers_of(&tables, glyph);
        REQUIRE(range.first >= 0 && range.first <= range.end && range.end <= UINT16_MAX);
        for (int i = range.first; i < range.end; i += 1 + (i - range.first))
            REQUIRE(layer_at(&tables, i).glyph <= UINT16_MAX);
    }
    av_free(tables.layers.bytes);
    av_free(tables.palettes.bytes);
    return 0;
}
