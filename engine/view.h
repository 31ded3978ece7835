/* A frame's samples as a kernel can read them, and as the twin would have seen them. */
#pragma once

#include "engine/pass/image.h"
#include "engine/pass/pass.h"

/* For frames that cannot be read in place. Starts zeroed. */
typedef struct Converter {
    PassRunner runner;
    GpuScratch scratch;
} Converter;

/* The frame's visible part in the format to measure. That is its own, unless the upload had to widen it or it is packed
 * RGB. With `as_yuv`, RGB becomes YUV. */
Video measured_video(const AVFrame *frame, bool as_yuv);

/* How many bits of depth the upload added. */
int bits_added(const AVFrame *frame);

/* Queues a pass from the frame to scratch, which `image` then describes. */
int convert_frame(Converter *converter, GpuStream *stream, const Pass *pass, const AVFrame *frame, Image *image);

/* The frame in the size, format and colours of `wanted`, in aligned planes. It may queue a conversion. */
int view_frame(Converter *converter, GpuStream *stream, const AVFrame *frame, const Video *wanted, Image *image);

/* Call it before the stream is closed. */
void converter_free(Converter *converter, GpuStream *stream);
