/* Turns whatever reaches an input into a CUDA frame on the filter's device. */
#pragma once

#include "engine/pass/pass.h"
#include "hwctx/upload.h"

/* Starts zeroed. */
typedef struct Importer {
    GpuUpload upload;
    AVBufferRef *pool;
    enum AVPixelFormat pool_source; /* the format that the pool was made for */
    GpuScratch staging;
    PassRunner runner;
    bool keeps_planes; /* it uses held_format() */
} Importer;

/* The CUDA format that keeps all of a software format: one that NVENC takes, where there is one. */
enum AVPixelFormat stored_format(enum AVPixelFormat format);

/* The one that twins use. It has the same samples and no more, in planes if kernels need that. Only cuvf's filters can
 * read every such format. */
enum AVPixelFormat held_format(enum AVPixelFormat format);

/* What pal8 is taken for, or else `format` itself. */
enum AVPixelFormat expanded_format(enum AVPixelFormat format);

/* A software video as it is once imported. */
Video stored_video(const Video *video, enum AVPixelFormat stored);

/* Where chroma has to grow, this keeps the original samples among the new ones, for a download to pick out again. */
ResampleKernel widening_kernel(const Video *video);

/* The pool, borrowed, that this video's frames come from once imported. `frames` is their own, or NULL. */
int importer_pool(Importer *importer, const GpuStream *owner, AVBufferRef *frames, const Video *video,
                  AVBufferRef **pool);

/* Replaces `*frame`, unless it is on the device of `owner` already. It is freed on failure. The copy has a stream of
 * its own, of the given priority, so that it overlaps the filter's kernels. It comes from `home` unless that is NULL.
 */
int importer_run(Importer *importer, const GpuStream *owner, int priority, AVBufferRef *home, AVFrame **frame);

void importer_free(Importer *importer);

/* Whether CUDA frames of this format are worked on as they are. FFmpeg 9.1 has others, which are repacked as uploads
 * are. */
bool is_kept_on_gpu(enum AVPixelFormat format);
