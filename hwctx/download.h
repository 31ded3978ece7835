/* Results on their way back from the GPU, in order. The device's stream never waits for them: instead each holds the
 * CUDA frame that it reads until its own event has passed. */
#pragma once

#include "memory.h"

#define DOWNLOAD_MAX_DEPTH 16

typedef struct Download {
    AVFrame *source; /* the CUDA frame being read */
    AVFrame *result; /* the software frame being written */
    CUevent done;
} Download;

/* Starts zeroed. */
typedef struct DownloadQueue {
    Download entries[DOWNLOAD_MAX_DEPTH];
    int first, count;
} DownloadQueue;

/* Queues a copy into a software frame of the picture's format and size. Needs the context to be current. */
int gpu_download_copy(GpuStream *stream, AVFrame *to, const GpuPicture *from);

/* Stands in for gpu_end(). Takes both frames, also on failure. The queue must have room. */
int gpu_download_end(GpuStream *stream, int status, DownloadQueue *queue, AVFrame *source, AVFrame *result);

/* Waits for the oldest download and hands over its result. */
int gpu_download_take(GpuStream *stream, DownloadQueue *queue, AVFrame **result);

/* Drops whatever is in flight. Call it before the stream is closed. */
void gpu_download_free(GpuStream *stream, DownloadQueue *queue);
