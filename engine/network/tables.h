/* A network's weights and other tables, as its kernels read them, in one piece of memory. */
#pragma once

#include <stddef.h>

#include "stages.h"

/* Where a layer's lie in that piece. Only those of its kind are set. */
typedef struct LayerTables {
    size_t constants, spreads;
    size_t weights, biases, slopes, firsts;
    size_t taps_x, taps_y;
    size_t picks;
    int reach, chunks; /* see ConvolveParams */
    int first_step;    /* the first that is left for the ending */
} LayerTables;

/* Fills `tables`, which has one for each layer, and returns the bytes of all. `memory` is zeroed, or NULL to measure.
 */
size_t network_tables(const Network *network, const Stage *stages, int stage_count, LayerTables *tables, void *memory);
