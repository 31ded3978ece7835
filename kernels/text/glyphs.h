/* The glyphs kernel: blends colours through coverage masks, in place. It visits only the tiles that have stamps. */
#pragma once

#include "kernels/lib/samples.h"

#define GLYPH_THREADS_X 16
#define GLYPH_THREADS_Y 8
/* A block has one tile, and a thread two by two pixels. */
#define GLYPH_TILE_WIDTH (2 * GLYPH_THREADS_X)
#define GLYPH_TILE_HEIGHT (2 * GLYPH_THREADS_Y)

/* Coverage is multiplied as raw_sample(), which is 2^149 too small. Codes and opacities make up for that. */
#define GLYPH_CODE_SCALE 0x1p23F
#define GLYPH_OPACITY_SCALE 0x1p126F
#define GLYPH_WEIGHT_SUM 4

typedef struct GlyphTile {
    int32_t left, top;
    uint32_t first, count; /* its stamps, from the bottom one up */
} GlyphTile;
KERNEL_SIZE(GlyphTile, 16)

/* The coverage of pixel (x, y) inside the rectangle is byte origin + y * pitch + x of the masks, modulo 2^32. */
typedef struct GlyphStamp {
    uint16_t left, top, width, height;
    uint32_t origin, pitch;
    float codes[3];
    /* For each step of coverage. A stamp that adds its codes and hides nothing has both them and this negated. */
    float opacity;
} GlyphStamp;
KERNEL_SIZE(GlyphStamp, 32)
KERNEL_OFFSET(GlyphStamp, codes, 16)

typedef struct GlyphParams {
    SampleGrid components[4]; /* one with no address is left out */
    DeviceAddress tiles, stamps;
    DeviceAddress masks; /* the first byte is 0 */
    int32_t width, height;
    int32_t shift, highest_code;
    int32_t chroma_shift_x, chroma_shift_y;
    /* Subsampled chroma weighs the columns -1, 0 and 1 and the rows 0, 1 and `third_row` of its two by two pixels. */
    int32_t third_row;
    uint32_t across[3], down[3];
    float to_opacity; /* if not 0, alpha goes towards a stamp's opacity times this, and not towards opaque */
} GlyphParams;
KERNEL_SIZE(GlyphParams, 144)
KERNEL_OFFSET(GlyphParams, across, 116)
