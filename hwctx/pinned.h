/* Software frames in pinned memory, which the GPU can copy to and from without the host. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

typedef struct PinnedBudget PinnedBudget;

/* Starts zeroed. Its frames stay valid after it is freed. */
typedef struct PinnedPool {
    AVBufferPool *buffers;
    PinnedBudget *budget;
    size_t buffer_size;
    bool warned;
} PinnedPool;

/* Gives buffers to a frame whose format and size are set. The pool pins at most 256 MiB, or `needed` frames if that
 * is more. Past that, or if pinning fails, the frame gets ordinary memory and one warning is logged. */
int pinned_pool_get(PinnedPool *pool, AVBufferRef *device, int needed, AVFrame *frame, void *log);

void pinned_pool_free(PinnedPool *pool);
