/* Outputs that are software frames. */
#pragma once

#include "hwctx/pinned.h"
#include "turn.h"

/* Starts zeroed. */
typedef struct Download {
    bool may_pin;
    PinnedPool pinned;
    GpuScratch converted;
} Download;

/* Adds an empty one, with the side data of the turn's frame. Without `pinned`, it is in ordinary memory. */
int turn_new_software_output(Turn *turn, PinnedPool *pinned, const Video *video);

/* Adds the output of `pass` over the turn's frame, fused with the passes before it where it can be. */
int turn_download(Turn *turn, Download *download, Pass *pass);

/* Call it before the stream is closed. */
void download_free(Download *download, GpuStream *stream);
