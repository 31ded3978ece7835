/* A frame's samples as the measuring kernels read them, and as the twin would have seen them. */
#pragma once

#include "engine/pass/image.h"
#include "engine/pass/pass.h"

/* For frames that cannot be read in place. Starts zeroed. */
typedef struct Viewer {
    PassRunner runner;
    GpuScratch scratch;
} Viewer;

/* The frame's visible part in the format to measure. That is its own, unless the upload had to widen it or it is packed
 * RGB. With `as_yuv`, RGB becomes YUV. */
Video measured_video(const AVFrame *frame, bool as_yuv);

/* The frame in the size, format and colours of `wanted`, in aligned planes. It may queue a conversion. */
int view_frame(Viewer *viewer, GpuStream *stream, const AVFrame *frame, const Video *wanted, Image *image);

/* Call it before the stream is closed. */
void viewer_free(Viewer *viewer, GpuStream *stream);
