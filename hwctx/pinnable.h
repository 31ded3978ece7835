/* Software frames in ordinary memory that is pinned where it lies, once it turns out to be uploaded again and again.
 * Until then it needs no driver, and costs what any other memory does. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

/* Starts zeroed. Its frames stay valid after it is freed. */
typedef struct PinnablePool {
    AVBufferPool *buffers;
    size_t buffer_size;
} PinnablePool;

/* Exchanges a frame's buffers for one from the pool, with the same pitches and padding. The samples are not copied. A
 * failure leaves the frame as it was. */
int pinnable_pool_exchange(PinnablePool *pool, AVFrame *frame);

void pinnable_pool_free(PinnablePool *pool);

/* For a frame that is about to be uploaded: whether it lies in such memory, and that is pinned by now. Then the GPU can
 * read it for as long as a reference is held. The device's context must be current. */
bool pinnable_frame_pin(const AVFrame *frame, AVBufferRef *device, void *log);
