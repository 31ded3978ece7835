/* Planes in GPU memory, whether they belong to a frame or to scratch. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

#include "kernels/lib/abi.h"
#include "video/video.h"

typedef struct GpuPicture {
    enum AVPixelFormat format;
    int width, height;
    DeviceAddress planes[4];
    int pitches[4];
} GpuPicture;

typedef struct PlaneSizes {
    int count;
    int row_bytes[4];
    int rows[4];
} PlaneSizes;

GpuPicture gpu_picture_of(const AVFrame *frame);

/* Whether a CUDA frame is a surface that NVDEC has mapped, rather than memory of its own. */
bool frame_is_decoder_surface(const AVFrame *frame);

/* Of a frames context. The device is borrowed. */
AVBufferRef *gpu_frames_device(const AVBufferRef *frames);
enum AVPixelFormat gpu_frames_format(const AVBufferRef *frames);

PlaneSizes plane_sizes(enum AVPixelFormat format, int width, int height);

/* Of all planes, with rows padded as in a pool. */
size_t picture_bytes(enum AVPixelFormat format, int width, int height);
