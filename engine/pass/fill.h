/* Painting rectangles of a picture, of any format, in one colour. */
#pragma once

#include "hwctx/stream.h"
#include "image.h"
#include "kernels/pass/fill.h"

/* Queues the painting of any number of rectangles, which may be empty. `video` describes all of `picture`, and
 * `samples` are a Paint's. A chroma sample is painted if any of its pixels is, so fill before writing what lies beside.
 */
int fill_run(GpuStream *stream, const GpuPicture *picture, const Video *video, const int samples[4], const Rect *rects,
             int count);

/* The same in steps, for kernels that fill on the side. The first leaves no jobs, and four rectangles always fit. */
void fill_set_colour(FillParams *params, const GpuPicture *picture, const Video *video, const int samples[4]);
void fill_add_rect(FillParams *params, const GpuPicture *picture, Rect rect);
