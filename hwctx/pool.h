/* Output frames. They come from FFmpeg's own frame pools, as NVENC and stock filters require. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

#define GPU_MAX_SIDE 16384

/* Learns which formats this FFmpeg's CUDA frames hold, for gpu_format_is_native(). */
int gpu_formats_load(AVBufferRef *device);
bool gpu_format_is_native(enum AVPixelFormat format);

/* Makes a frames context for pictures of this size. `format` is native, or else has alpha: FFmpeg has few CUDA
 * formats with alpha (5.1 has no RGBA), so such pools are made although only cuvf's filters may accept them. */
int gpu_pool_create(AVBufferRef **pool, AVBufferRef *device, enum AVPixelFormat format, int width, int height,
                    void *log);

bool gpu_pool_is_ours(const AVBufferRef *pool);

/* Whether the pool is one of ours, and as gpu_pool_create() would make it. A decoder's pool may have no buffers. */
bool gpu_pool_fits(const AVBufferRef *pool, const AVBufferRef *device, enum AVPixelFormat format, int width,
                   int height);

/* gpu_pool_create(), unless the pool fits already. */
int gpu_pool_update(AVBufferRef **pool, AVBufferRef *device, enum AVPixelFormat format, int width, int height,
                    void *log);

int gpu_pool_get(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log);

/* The same for a blank frame that the caller has allocated, or failed to. It is freed on failure. */
int gpu_pool_fill(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log);

/* Notes the software format whose samples the pool's frames hold unchanged, so that a download can give them back. */
void gpu_pool_set_origin(AVBufferRef *pool, enum AVPixelFormat format);
enum AVPixelFormat gpu_pool_origin(const AVBufferRef *pool);

/* Gives a pool of ours that has no origin that of `from`. */
void gpu_pool_inherit_origin(AVBufferRef *pool, const AVBufferRef *from);
