/* The parameters of the kernels that count colours and map them to a palette. A colour is the word 0xAARRGGBB. */
#pragma once

#include "kernels/lib/samples.h"

#define PALETTE_COLOURS 256

/* A block of the kernels that walk a picture takes a tile, and each thread four pixels from each of its rows. */
#define TILE_THREADS_X 32
#define TILE_THREADS_Y 8
#define TILE_THREADS (TILE_THREADS_X * TILE_THREADS_Y)
#define TILE_WIDTH (4 * TILE_THREADS_X)
#define TILE_HEIGHT (4 * TILE_THREADS_Y)

/* OkLab in whole numbers. Its a and b are stored with OKLAB_GREY added. */
#define OKLAB_ONE 65535
#define OKLAB_GREY 32768
#define OKLAB_FIXED(x) ((int32_t)((x)*OKLAB_ONE + ((x) < 0 ? -0.5 : 0.5)))

typedef struct OklabTables {
    uint16_t light[256];               /* of each sRGB code */
    uint16_t cube_root[OKLAB_ONE + 3]; /* rounded weights can add up to a little over one */
} OklabTables;

/* A colour as a point: L, a, b and alpha, or without OkLab G, R, B and alpha. */
typedef struct WeightedColour {
    uint16_t at[4];
    uint64_t weight;
} WeightedColour;
KERNEL_SIZE(WeightedColour, 16)

/* A hash table. Each slot has a colour in its high word and a count in its low word, or is 0. */
typedef struct ColourSlots {
    DeviceAddress address;
    DeviceAddress tallies; /* two words: the slots in use, and those listed so far */
    uint32_t multiplier;   /* a colour's first slot is colour * multiplier >> shift */
    int32_t shift;
} ColourSlots;
KERNEL_SIZE(ColourSlots, 24)

typedef struct CountParams {
    SampleGrid pixels;
    SampleGrid others; /* with an address, only the pixels that differ from these are counted */
    int32_t width, height;
    ColourSlots slots;
} CountParams;
KERNEL_SIZE(CountParams, 64)
KERNEL_OFFSET(CountParams, slots, 40)

#define LIST_THREADS 256
#define LIST_SLOTS (16 * LIST_THREADS) /* for each block */

typedef struct ListParams {
    ColourSlots slots;
    DeviceAddress oklab; /* OklabTables, or 0 */
    DeviceAddress list;  /* of WeightedColour, in any order */
} ListParams;
KERNEL_SIZE(ListParams, 40)

typedef struct PaletteData {
    uint32_t colours[PALETTE_COLOURS];
    uint8_t choices[PALETTE_COLOURS]; /* the indices that a search may give, in rising order */
    int8_t pattern[8][8];             /* what an ordered dither adds */
} PaletteData;

typedef struct ColourSearch {
    DeviceAddress palette; /* PaletteData */
    DeviceAddress oklab;   /* OklabTables, or 0 */
    DeviceAddress table;   /* the answer for each of the 2^24 colours, or 0 */
    int32_t choice_count;
    uint32_t mask;        /* the bits of a colour that count */
    uint64_t clear_below; /* colours below this get the last index, which is transparent */
} ColourSearch;
KERNEL_SIZE(ColourSearch, 40)

/* A block fills a cell of the table that has 8 reds, 8 greens and 16 blues. */
#define CELL_SIDE 8
#define CELL_BLUES 16

/* Starts zeroed for each frame. */
typedef struct DiffusionState {
    /* Of the pixels that changed: how far they reach from the right and from the bottom, and from the left and top. */
    uint32_t reach[4];
    uint32_t bands_begun;
    uint32_t unused[3];
} DiffusionState;

typedef struct ChangesParams {
    SampleGrid pixels, others;
    int32_t width, height;
    DeviceAddress state;
} ChangesParams;
KERNEL_SIZE(ChangesParams, 48)

#define BAND_ROWS 32
#define DIFFUSION_UNIT 32
/* After the state, each band but the last has a row of 8-byte words for the next, also zeroed. */
#define BAND_EDGE_WORDS(width) ((width) + 2)

typedef struct MapParams {
    SampleGrid pixels, indices;
    int32_t width, height;
    ColourSearch search;

    /* The rest are for error diffusion. */
    DeviceAddress state;
    int32_t only_changes;
    int32_t shares[3][5]; /* of a pixel's error, in units, for its own row and the next two; it is in the middle */
} MapParams;
KERNEL_SIZE(MapParams, 152)
KERNEL_OFFSET(MapParams, state, 80)
