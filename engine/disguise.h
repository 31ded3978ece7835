/* Frames from NVDEC that pass for a software decoder's.
 *
 * The ffmpeg tool builds another graph for CUDA frames: it does not turn them upright, and formats are negotiated
 * otherwise. So under --nvdec it is shown frames that have a software format, and never reads their samples. --auto
 * sees to it that a twin is the first filter to do so.
 */
#pragma once

#include "engine/pass/pass.h"

/* One for each decoder. Starts zeroed. */
typedef struct Disguiser {
    GpuStream stream;
    PassRunner runner;
    AVBufferRef *pool;
} Disguiser;

/* Copies a decoder's CUDA frame into the layout that an upload of `format` would have, which frees its surface, and
 * gives it that format's name. Its crop fields are applied if it `crops`. */
int disguise_frame(Disguiser *disguiser, AVFrame *frame, enum AVPixelFormat format, bool crops, void *log);

/* Makes a CUDA frame of it again, and leaves any other alone. It is freed on failure. */
int disguise_remove(AVFrame **frame);

void disguiser_free(Disguiser *disguiser);
