#include "mosaic.h"

#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "hwctx/pool.h"

int mosaic_arrange_grid(const Filter *filter, Mosaic *mosaic, int columns)
{
    mosaic->height = 0;
    for (int first = 0; first < mosaic->count; first += columns) {
        int width = 0;
        for (int i = first; i < first + columns; i++) {
            Rect *tile = &mosaic->tiles[i];
            if (tile->height != mosaic->tiles[first].height)
                return FILTER_ERROR(filter,
                                    "Input %d is %d high and input %d beside it is %d: make them equal with "
                                    "scale_cuvf, or use xstack_cuvf with grid_tile_size.",
                                    first, mosaic->tiles[first].height, i, tile->height);
            tile->x = width;
            tile->y = mosaic->height;
            width += tile->width;
        }
        if (first && width != mosaic->width)
            return FILTER_ERROR(filter,
                                "The row that starts with input %d is %d wide and the one above is %d: make them "
                                "equal with scale_cuvf, or use xstack_cuvf with grid_tile_size.",
                                first, width, mosaic->width);
        mosaic->width = width;
        mosaic->height += mosaic->tiles[first].height;
    }
    return 0;
}

/* Reads terms such as w0+h1+16. A sum that is out of range stays so without overflowing. */
static bool read_sum(const Mosaic *mosaic, const char **text, int *sum)
{
    *sum = 0;
    for (bool more = true; more; *text += more) {
        *text += strspn(*text, " ");
        const char side = **text;
        const bool names_input = side == 'w' || side == 'h';
        if (!av_isdigit((*text)[names_input]))
            return false;
        char *end;
        long term = strtol(*text + names_input, &end, 10);
        if (names_input && term >= mosaic->count)
            return false;
        if (names_input)
            term = side == 'w' ? mosaic->tiles[term].width : mosaic->tiles[term].height;
        *sum += (int)FFMIN(term, GPU_MAX_SIDE + 1 - *sum);
        *text = end + strspn(end, " ");
        more = **text == '+';
    }
    return true;
}

int mosaic_arrange_layout(const Filter *filter, Mosaic *mosaic, const char *layout)
{
    mosaic->width = mosaic->height = 0;
    for (int i = 0; i < mosaic->count; i++) {
        Rect *tile = &mosaic->tiles[i];
        const char *place = layout;
        if (!*place)
            return FILTER_ERROR(filter, "The layout has no place for input %d: give all %d, or set inputs=%d.", i,
                                mosaic->count, i);
        if (!read_sum(mosaic, &layout, &tile->x) || *layout++ != '_' || !read_sum(mosaic, &layout, &tile->y) ||
            (*layout && *layout++ != '|'))
            return FILTER_ERROR(filter,
                                "Bad place '%.*s' in the layout: write X_Y, each a sum of numbers and of sizes from "
                                "w0 and h0 to w%d and h%d.",
                                (int)strcspn(place, "|"), place, mosaic->count - 1, mosaic->count - 1);
        mosaic->width = FFMAX(mosaic->width, tile->x + tile->width);
        mosaic->height = FFMAX(mosaic->height, tile->y + tile->height);
    }
    if (mosaic->width > GPU_MAX_SIDE || mosaic->height > GPU_MAX_SIDE)
        return FILTER_ERROR(filter, "The layout does not fit: each side of the output must be from 1 to %d.",
                            GPU_MAX_SIDE);
    if (*layout)
        av_log(filter->log, AV_LOG_WARNING, "The layout has more places than the %d inputs: is inputs= missing?\n",
               mosaic->count);
    return 0;
}

/* Gives the rectangle from (x, y) to the next edges of tiles, and says whether a tile covers it. */
static bool cell_at(const Mosaic *mosaic, int x, int y, Rect *cell)
{
    int covered_to = x;
    *cell = (Rect){x, y, mosaic->width - x, mosaic->height - y};
    for (const Rect *tile = mosaic->tiles; tile < mosaic->tiles + mosaic->count; tile++) {
        if (tile->y + tile->height <= y)
            continue;
        cell->height = FFMIN(cell->height, (tile->y > y ? tile->y : tile->y + tile->height) - y);
        if (tile->y <= y && tile->x > x)
            cell->width = FFMIN(cell->width, tile->x - x);
        else if (tile->y <= y)
            covered_to = FFMAX(covered_to, tile->x + tile->width);
    }
    cell->width = covered_to > x ? covered_to - x : cell->width;
    return covered_to > x;
}

int mosaic_find_gaps(Mosaic *mosaic)
{
    mosaic_free(mosaic);
    Rect cell = {0};
    for (int y = 0; y < mosaic->height; y += cell.height) {
        for (int x = 0; x < mosaic->width; x += cell.width) {
            if (!cell_at(mosaic, x, y, &cell) &&
                !av_dynarray2_add((void **)&mosaic->gaps, &mosaic->gap_count, sizeof(cell), (const uint8_t *)&cell))
                return AVERROR(ENOMEM);
        }
    }
    return 0;
}

void mosaic_free(Mosaic *mosaic)
{
    av_freep(&mosaic->gaps);
    mosaic->gap_count = 0;
}
