/* A contact sheet: a grid of cells that frames are drawn into as they come. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/view.h"

typedef struct Sheet {
    /* The filter sets these. */
    int grid[2]; /* columns and rows */
    int margin, padding;
    uint8_t colour[4];
    int count;   /* of the cells that are used */
    int overlap; /* cells that the next sheet starts with; fewer than `count` */
    int next;    /* the cell for the next frame */

    Video cell;
    AVFrame *frame;    /* NULL between sheets */
    AVFrame *previous; /* the sheet that the overlap comes from, or NULL */
    Converter converter;
} Sheet;

/* What a sheet of such cells is. It refuses one that is too large to make or to hold. */
int sheet_video(const Sheet *sheet, const GpuFilter *gpu, const Video *cell, Video *video);

/* Draws the turn's frame, on a new sheet if need be. If it `is_last`, the cells that are left are drawn too. */
int sheet_draw(Sheet *sheet, Turn *turn, bool is_last);

/* In collect, once the last is drawn: makes the sheet the turn's output, with the timing of its first frame. */
int sheet_hand_over(Sheet *sheet, Turn *turn);

void sheet_free(Sheet *sheet, GpuStream *stream);
