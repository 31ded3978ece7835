/* Brings frames onto a device: from software frames through pinned memory, or from another context. */
#pragma once

#include "memory.h"
#include "pinned.h"

/* One is filled while one is read. The third keeps the GPU busy when the host is late. */
#define UPLOAD_SLOTS 3

/* What one copy reads. */
typedef struct UploadSlot {
    AVFrame *held;   /* the frame itself, if that is pinned */
    AVFrame *staged; /* or else a pinned copy of it */
    CUevent copied;
} UploadSlot;

/* Starts zeroed. Open `stream` before use. */
typedef struct GpuUpload {
    GpuStream stream;

    PinnedPool pinned;
    UploadSlot slots[UPLOAD_SLOTS];
    int next_slot;
    bool has_helpers;

    AVFrame *spare;

    AVBufferRef *peer;
    CUevent peer_reached;
} GpuUpload;

/* Use it in place of getting a frame from `pool` and calling gpu_begin(); gpu_end() follows as usual. The stream waits
 * only for what the device's stream held one frame ago, when the buffer was set aside, so copies overlap kernels. */
int gpu_upload_begin(GpuUpload *upload, AVBufferRef *pool, int width, int height, AVFrame **frame);

/* Queues a copy of a software frame or another context's CUDA frame, which may be freed at once. */
int gpu_upload_copy(GpuUpload *upload, const GpuPicture *to, const AVFrame *from);

void gpu_upload_close(GpuUpload *upload);
