/* A filter's own stream, and the fences that order it against the device's stream.
 *
 * Frames carry no fence: they may arrive unfinished, and a buffer may be recycled with work pending. So get the
 * inputs and every output buffer first, then gpu_begin(), queue the work, gpu_end(), and only then let frames go.
 */
#pragma once

#include "device.h"
#include "modules.h"
#include "timer.h"

typedef struct GpuStream {
    AVBufferRef *device;
    void *log;
    CUstream handle;
    CUevent device_reached; /* recorded on the device's stream */
    CUevent work_done;      /* recorded on ours */
    GpuModules *modules;
    GpuTimer *timer; /* NULL unless statistics are wanted */
    bool borrows;    /* the handle is an application's */
} GpuStream;

typedef struct GpuGrid {
    int blocks_x, blocks_y;
    int threads_x, threads_y;
    int blocks_z; /* 0 means 1 */
} GpuGrid;

static inline int blocks_for(int items, int items_per_block)
{
    return (items + items_per_block - 1) / items_per_block;
}

/* A lower `priority` runs sooner; the driver clamps it to the GPU's range. A failure leaves the stream closed. */
int gpu_stream_open(GpuStream *stream, AVBufferRef *device, int priority, void *log);

/* Has no stream of its own: gpu_begin_on() is given one each time. */
int gpu_stream_open_borrowing(GpuStream *stream, AVBufferRef *device, void *log);

/* Waits for queued work. Safe on a zeroed or closed stream. */
void gpu_stream_close(GpuStream *stream);

/* Enters the context and waits, on the GPU, for what the device's stream holds. Only a success needs gpu_end(). */
int gpu_begin(GpuStream *stream);
int gpu_begin_on(GpuStream *stream, CUstream handle);

/* The wait alone, for a buffer that was obtained after gpu_begin(). */
int gpu_follow_device(GpuStream *stream);

/* Makes the device's stream wait for ours, or the host after a failure, and leaves the context. Returns the first
 * error. */
int gpu_end(GpuStream *stream, int status);

/* The rest need the context to be current. */
int gpu_launch(GpuStream *stream, const GpuKernel *kernel, GpuGrid grid, const void *params);

/* Waits on the host for queued work, and says nothing if the context is lost. */
void gpu_stream_drain(const GpuStream *stream);

/* Records `event` on `stream`, and creates it on first use. */
int gpu_event_record(CUevent *event, CUstream stream, void *log);

/* Waits on the host, and sleeps if that takes long. It gives the driver's own status. */
int gpu_event_outcome(CUevent event);

/* The same, with a failure logged and turned into an AVERROR. */
int gpu_event_wait(CUevent event, void *log);

void gpu_event_free(CUevent *event);
