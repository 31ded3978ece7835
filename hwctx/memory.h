/* GPU memory that belongs to one stream: tables and scratch pictures. Both start zeroed and grow on demand. */
#pragma once

#include "picture.h"
#include "stream.h"

typedef struct GpuBuffer {
    DeviceAddress address;
    size_t size;
} GpuBuffer;

typedef struct GpuScratch {
    GpuBuffer buffer;
    size_t pitch;
} GpuScratch;

/* These three need the context to be current. Growing loses the contents. */
int gpu_buffer_reserve(GpuStream *stream, GpuBuffer *buffer, size_t size);

/* Queues a copy of `data`, which may be freed at once. */
int gpu_buffer_write(GpuStream *stream, GpuBuffer *buffer, const void *data, size_t size);

/* Gives planes to a picture whose format and size are set. */
int gpu_scratch_assign(GpuStream *stream, GpuScratch *scratch, GpuPicture *picture);

/* Waits for the stream first. Call it before the stream is closed. */
void gpu_buffer_free(GpuStream *stream, GpuBuffer *buffer);

/* Queues a fill with zeros. */
int gpu_clear(GpuStream *stream, DeviceAddress address, size_t size);
