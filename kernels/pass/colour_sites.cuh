/* The pixels of one thread of the colour kernel. */
#pragma once

#include "colour_pixel.cuh"

static constexpr int columns = COLOUR_COLUMNS;
static constexpr int rows = COLOUR_ROWS;
static constexpr bool subsampled = CHROMA_SHIFT_X != 0;
static constexpr int chroma_columns = columns >> CHROMA_SHIFT_X;
static constexpr int chroma_rows = rows >> CHROMA_SHIFT_Y;

/* A thread's pixels: its luma sites, then its chroma sites if they are elsewhere. */
static constexpr int first_chroma_site = subsampled ? columns * rows : 0;
static constexpr int site_count = first_chroma_site + chroma_columns * chroma_rows;
typedef Pixel Sites[site_count];

static constexpr int luma_sites = columns * rows;
static constexpr int block_threads = COLOUR_THREADS_X * COLOUR_THREADS_Y;

/* Where they start. The variants with COLOUR_GRADES hold their alpha too, in shared memory, since it would take
 * registers from pictures that have none. */
struct Tile {
    int x, y;
    float *alpha;
};

DEVICE float &alpha_at(const Tile &tile, int site)
{
    return tile.alpha[site * block_threads];
}

/* The first luma site of a chroma site's block. */
DEVICE int block_corner(int chroma_site)
{
    return (chroma_site / chroma_columns << CHROMA_SHIFT_Y) * columns + chroma_site % chroma_columns * 2;
}

/* The mean of value(luma site) over the block of a chroma site. */
template <typename Value>
DEVICE float block_mean(int chroma_site, Value value)
{
    const int top = block_corner(chroma_site);
    const int bottom = top + CHROMA_SHIFT_Y * columns;
    return 0.25F * ((value(top) + value(top + 1)) + (value(bottom) + value(bottom + 1)));
}
