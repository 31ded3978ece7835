/* A few bytes on their way back from the GPU, through pinned memory. Use one for each frame in flight. */
#pragma once

#include "memory.h"

/* Starts zeroed. */
typedef struct Readback {
    void *bytes; /* to be read after gpu_readback_wait() */
    size_t size;
    size_t mapped_words; /* those that kernels are to store; 0 after a copy */
    CUevent arrived;
} Readback;

/* The bytes get there by one of these two, between gpu_begin() and the end. The first queues a copy. The second gives
 * an address that kernels may store to, but not use atomically, which saves the copy's few microseconds. It holds
 * 8-byte words, each to be stored whole and once, since the wait ends as soon as all have been seen. */
int gpu_readback_copy(GpuStream *stream, Readback *readback, DeviceAddress from, size_t size);
int gpu_readback_map(GpuStream *stream, Readback *readback, size_t size, DeviceAddress *address);

/* Says that the kernels queued so far fill a mapped readback. Only work that ends with gpu_end() needs it. */
int gpu_readback_mark(GpuStream *stream, Readback *readback);

/* Use it in place of gpu_end() where no frame was written. The device's stream is not made to wait, so hold the frames
 * that were read until gpu_readback_wait(). */
int gpu_readback_end(GpuStream *stream, int status, Readback *readback);

/* Waits on the host. It enters the context itself. */
int gpu_readback_wait(GpuStream *stream, Readback *readback);

/* Waits for the stream first. Call it before the stream is closed. */
void gpu_readback_free(GpuStream *stream, Readback *readback);
