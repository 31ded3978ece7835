/* What a GPU can do, asked before a job depends on it. None of these logs anything. */
#pragma once

#include <libavcodec/codec_id.h>
#include <libavutil/pixfmt.h>

#include "device.h"
#include "modules.h"

/* Whether its driver can load a kernel, and has so many bytes free. If not, `problem` says why. */
bool gpu_can_work(const AVBufferRef *device, const GpuKernel *kernel, size_t bytes, GpuProblem *problem);

/* In bytes; 0 if the context is lost. */
size_t gpu_memory_size(const AVBufferRef *device);
size_t gpu_free_memory(const AVBufferRef *device);

/* Whether NVDEC takes such a stream, and keeps all its depth and chroma. Without a device: whether any could. */
bool gpu_can_decode(const AVBufferRef *device, enum AVCodecID codec, enum AVPixelFormat format, int width, int height);

/* Whether NVENC opens a session on it. */
bool gpu_can_encode(const AVBufferRef *device);

/* How many GPUs the driver shows, and whether they are all of one model. */
int gpu_count(bool *all_alike);
