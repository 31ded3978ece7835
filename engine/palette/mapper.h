/* Turns frames into pal8 software frames. */
#pragma once

#include "hwctx/pinned.h"
#include "oklab.h"
#include "pixels.h"

/* The numbers are stock's. */
typedef enum Dither {
    DITHER_NONE,
    DITHER_BAYER,
    DITHER_HECKBERT,
    DITHER_FLOYD_STEINBERG,
    DITHER_SIERRA2,
    DITHER_SIERRA2_4A,
    DITHER_SIERRA3,
    DITHER_BURKES,
    DITHER_ATKINSON,
} Dither;

/* Starts zeroed, but for the options. */
typedef struct Mapper {
    int dither, bayer_scale, alpha_threshold;
    int only_changes; /* errors are diffused only in the rectangle that differs from the frame before */

    ColourMetric metric;
    PaletteData palette;
    ColourSearch search;
    bool palette_is_new, may_use_table;
    int64_t pixels_searched;
    Pixels pixels;
    GpuBuffer palette_data, oklab, table, state;
    GpuScratch indices;
    PinnedPool pinned;
} Mapper;

/* In configure. */
void mapper_configure(Mapper *mapper, const GpuFilter *gpu, ColourMetric metric);

/* For the frames from now on. It costs little if the palette is the same. */
void mapper_set_palette(Mapper *mapper, const uint32_t colours[PALETTE_COLOURS]);

/* Adds the output for the turn's first input. */
int mapper_run(Mapper *mapper, Turn *turn);

/* Call it before the stream is closed. */
void mapper_free(Mapper *mapper, GpuStream *stream);
