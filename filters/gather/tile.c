/* tile_cuvf: successive frames side by side. */
#include "engine/gather/outputs.h"
#include "engine/gather/sheet.h"
#include "engine/options.h"
#include "hwctx/pool.h"

typedef struct Tile {
    GpuFilter gpu;
    Sheet sheet;
    Video tags; /* of the sheet's first frame */
} Tile;

#define STATE Tile
static const AVOption options[] = {
    OPTION(IMAGE_SIZE, "layout", sheet.grid, "columns and rows", .default_val.str = "6x5"),
    OPTION_INT("nb_frames", sheet.count, 0, 0, INT_MAX, "cells to use; 0 for all"),
    OPTION_INT("margin", sheet.margin, 0, 0, 1024, "pixels around the frames"),
    OPTION_INT("padding", sheet.padding, 0, 0, 1024, "pixels between the frames"),
    OPTION(COLOR, "color", sheet.colour, "colour of what no frame covers", .default_val.str = "black"),
    OPTION_INT("overlap", sheet.overlap, 0, 0, INT_MAX, "frames that the next picture repeats"),
    OPTION_INT("init_padding", sheet.next, 0, 0, INT_MAX, "cells to leave empty at the start"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Tile *self = (Tile *)filter;
    Sheet *sheet = &self->sheet;
    if (FFMIN(sheet->grid[0], sheet->grid[1]) < 1 || FFMAX(sheet->grid[0], sheet->grid[1]) > GPU_MAX_SIDE)
        return FILTER_ERROR(filter, "layout=%dx%d is out of range: use 1 to %d columns and rows.", sheet->grid[0],
                            sheet->grid[1], GPU_MAX_SIDE);
    const int cells = sheet->grid[0] * sheet->grid[1];
    if (sheet->count > cells)
        return FILTER_ERROR(filter, "nb_frames must be less than or equal to %dx%d=%d.", sheet->grid[0], sheet->grid[1],
                            cells);
    sheet->count = sheet->count ? sheet->count : cells;
    self->gpu.later = 1;
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Tile *self = (Tile *)filter;
    Sheet *sheet = &self->sheet;
    if (sheet->overlap >= sheet->count) {
        av_log(filter->log, AV_LOG_WARNING, "overlap must be less than %d\n", sheet->count);
        sheet->overlap = sheet->count - 1;
    }
    if (sheet->next >= sheet->count) {
        av_log(filter->log, AV_LOG_WARNING, "init_padding must be less than %d\n", sheet->count);
        sheet->next = 0;
    }
    expect_end_of_batch(&self->gpu, sheet->next + 1 == sheet->count);
    output->frame_rate = av_mul_q(inputs->frame_rate, (AVRational){1, sheet->count - sheet->overlap});
    filter_drop_link_side_data(filter, side_data_depends_on_size);
    const Video cell = input_video(inputs);
    Video video;
    const int status = sheet_video(sheet, &self->gpu, &cell, &video);
    return status < 0 ? status : output_configure(&self->gpu, &video, NULL, output);
}

static int process(Filter *filter, Turn *turn)
{
    Tile *self = (Tile *)filter;
    if (!self->sheet.frame)
        self->tags = turn->tags;
    return sheet_draw(&self->sheet, turn, self->sheet.next + 1 == self->sheet.count || cuts_batch_short(turn));
}

static int collect(Filter *filter, Turn *turn)
{
    Tile *self = (Tile *)filter;
    Sheet *sheet = &self->sheet;
    const int status = sheet->next == sheet->count ? sheet_hand_over(sheet, turn) : 0;
    turn->tags = self->tags;
    expect_end_of_batch(&self->gpu, sheet->next + 1 == sheet->count);
    return status;
}

static void uninit(Filter *filter)
{
    Tile *self = (Tile *)filter;
    sheet_free(&self->sheet, &self->gpu.stream);
}

const GpuFilterType tile_filter = {
    GPU_FILTER("tile_cuvf", "Put successive frames in a grid.", options, 0),
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
    .collect = collect,
};

const Twin tile_twin = {"tile", &tile_filter.type, CHEAP_ON_CPU | GATHERS, .read_tags = read_tags_to_draw};
