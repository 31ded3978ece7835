/* Cuts a network's result into tiles, finds the part of every map that a tile depends on, and gives those parts their
 * places in the scratch memory. All positions are those of the whole maps, so a tile's values are the whole's. */
#pragma once

#include <stddef.h>

#include "stages.h"

typedef struct MapPlace {
    size_t offset, bytes;
    uint32_t group_step, row_step;
} MapPlace;

typedef struct Tiling {
    int width, height; /* of a tile, in the last map */
    int columns, rows;
    int margin;
    size_t bytes;
    MapPlace places[NETWORK_MAX_LAYERS + 1];
} Tiling;

/* Takes the largest tiles that fit `scratch`. Returns false if tiles that fit would be nearly all overlap; `bytes` is
 * then the least that works. */
bool tiling_choose(Tiling *tiling, const Network *network, const Stage *stages, int stage_count, size_t scratch,
                   int margin);

/* Returns the tile, and fills a view for each map. One that the tile does not depend on has an empty area. */
MapArea tiling_views(const Tiling *tiling, const Network *network, int column, int row, DeviceAddress scratch,
                     MapView *views);
