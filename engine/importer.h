/* Turns whatever reaches an input into a CUDA frame on the filter's device. */
#pragma once

#include "engine/pass/pass.h"
#include "hwctx/upload.h"
#include "stored_format.h"

/* Starts zeroed. */
typedef struct Importer {
    GpuUpload upload;
    AVBufferRef *pool;
    enum AVPixelFormat pool_source; /* the format that the pool was made for */
    GpuScratch staging;
    PassRunner runner;
    bool keeps_planes; /* it uses held_format() */
} Importer;

/* The pool, borrowed, that this video's frames come from once imported. `frames` is their own, or NULL. */
int importer_pool(Importer *importer, const GpuStream *owner, AVBufferRef *frames, const Video *video,
                  AVBufferRef **pool);

/* Replaces `*frame`, unless it is on the device of `owner` already. It is freed on failure. The copy has a stream of
 * its own, of the given priority, so that it overlaps the filter's kernels. It comes from `home` unless that is NULL.
 */
int importer_run(Importer *importer, const GpuStream *owner, int priority, AVBufferRef *home, AVFrame **frame);

void importer_free(Importer *importer);
