/* A drawing made of colours seen through masks, and its way onto frames. Nothing is sent again while it stays the
 * same. */
#pragma once

#include "engine/gpu_filter.h"
#include "ink.h"
#include "masks.h"

/* A rectangle that may reach far outside any picture. */
typedef struct Bounds {
    int64_t left, top, right, bottom;
} Bounds;

typedef struct TextInk {
    uint8_t rgba[4];
    float opacity; /* on top of the colour's own */
} TextInk;

/* A stamp that is not yet coded for a video. There is no padding. */
typedef struct Mark {
    Rect area;
    uint32_t origin, pitch;
    TextInk ink;
    int plane; /* a picture's colour plane adds its light, and takes only the ink's opacity; otherwise 0 */
} Mark;

/* Starts zeroed. */
typedef struct Canvas {
    MaskStore masks;
    Video video; /* of which only the size, transfer and primaries count */
    List marks;
    size_t mask_bytes_in_use;

    List sent_marks;
    InkCoding sent_coding;
    List stamps_by_tile, table;
    int tile_count;
    GpuBuffer sent_table;
} Canvas;

/* Starts a new drawing. Returns true if the masks of earlier ones were forgotten too. */
bool canvas_clear(Canvas *canvas, const Video *video);

/* Whether the drawing holds for this video too. */
bool canvas_suits(const Canvas *canvas, const Video *video);

/* Stores a picture's planes, as ink.h has them, and overwrites `planes`. `alpha` has its size set, and becomes the mask
 * of the first. */
int canvas_add_picture(Canvas *canvas, uint8_t *planes, Mask *alpha, void *log);

/* Each of these goes on top of what is there. `mask` is from the canvas's store, and `clip` may be NULL. */
int canvas_fill(Canvas *canvas, Bounds area, TextInk ink);
int canvas_stamp(Canvas *canvas, const Mask *mask, int64_t x, int64_t y, const Bounds *clip, TextInk ink);
/* A picture takes only the ink's opacity. */
int canvas_stamp_picture(Canvas *canvas, const Mask *alpha, int64_t x, int64_t y, const Bounds *clip, TextInk ink);

/* Passes the turn's frame on, with the drawing on it unless the turn is disabled. It has the canvas's size. */
int canvas_draw(Canvas *canvas, Turn *turn, const InkCoding *coding);

/* Call it before the stream is closed. */
void canvas_free(Canvas *canvas, GpuStream *stream);
