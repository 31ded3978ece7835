/* Puts frames into rectangles of one picture, scaled and converted as needed. */
#pragma once

#include "engine/pass/pass.h"

/* Starts zeroed. */
typedef struct Placer {
    PassRunner *runners; /* one for each tile */
    int count;
} Placer;

/* Queues the work, between gpu_begin() and gpu_end(). `video` describes all of `picture`, and its tags are those of
 * the first frame. Later tiles cover earlier ones. The count stays the same from call to call. */
int placer_run(Placer *placer, GpuStream *stream, const AVFrame *const *frames, const Rect *tiles, int count,
               const Video *video, const GpuPicture *picture);

/* Call it before the stream is closed. */
void placer_free(Placer *placer, GpuStream *stream);
