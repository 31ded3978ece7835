/* Puts frames into rectangles of one picture, scaled and converted as needed. */
#pragma once

#include "engine/gpu_filter.h"

/* Starts zeroed. */
typedef struct Tiler {
    PassRunner *runners; /* one for each tile */
    struct Tile *tiles;  /* this and the next: as in the last call */
    Video video;
    int count;
    Replay replay;
} Tiler;

/* Queues the work. `video` describes all of `picture`, and its tags are those of
 * the first frame. Later tiles cover earlier ones. The count stays the same from call to call, and is
 * at most FILTER_MAX_INPUTS. */
int tiler_run(Tiler *tiler, GpuFilter *gpu, AVFrame *const *frames, const Rect *tiles, int count, const Video *video,
              const GpuPicture *picture);

/* Call it before the stream is closed. */
void tiler_free(Tiler *tiler, GpuStream *stream);
