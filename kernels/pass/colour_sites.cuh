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

/* Where they start, and their alpha. Only the variants with COLOUR_GRADES hold that while the operations run. */
struct Tile {
    int x, y;
    float alpha[rows * columns];
};

/* The mean of value(luma site) over the block of a chroma site. */
template <typename Value>
DEVICE float block_mean(int chroma_site, Value value)
{
    const int top = (chroma_site / chroma_columns << CHROMA_SHIFT_Y) * columns + chroma_site % chroma_columns * 2;
    const int bottom = top + CHROMA_SHIFT_Y * columns;
    return 0.25F * ((value(top) + value(top + 1)) + (value(bottom) + value(bottom + 1)));
}
