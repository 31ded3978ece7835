#include "stream.h"

#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/time.h>

/* Long enough to download a 4K frame. A sleep would add a good part of that. */
#define SPIN_MICROSECONDS 600
#define LONGEST_NAP_MICROSECONDS 1000

static int attach(GpuStream *stream, AVBufferRef *device, void *log)
{
    const int status = driver_load(log);
    if (status < 0)
        return status;
    *stream = (GpuStream){.device = av_buffer_ref(device), .log = log};
    if (stream->device && (stream->modules = gpu_modules_acquire(gpu_device_context(device))))
        return 0;
    gpu_stream_close(stream);
    return AVERROR(ENOMEM);
}

int gpu_stream_open(GpuStream *stream, AVBufferRef *device, int priority, void *log)
{
    int status = attach(stream, device, log);
    if (status < 0)
        return status;
    if ((status = gpu_timer_create(&stream->timer, stream->device, log)) >= 0 &&
        (status = gpu_device_enter(device, log)) >= 0) {
        status = DRIVER_CALL(log, cuStreamCreateWithPriority, &stream->handle, CU_STREAM_NON_BLOCKING, priority);
        status = gpu_device_leave(status, log);
    }
    if (status < 0)
        gpu_stream_close(stream);
    return status;
}

int gpu_stream_open_borrowing(GpuStream *stream, AVBufferRef *device, void *log)
{
    const int status = attach(stream, device, log);
    stream->borrows = status >= 0;
    return status;
}

void gpu_stream_drain(const GpuStream *stream)
{
    /* A borrowed stream may be gone by now, but the device's has waited for it. */
    if (stream->borrows || stream->handle)
        driver.cuStreamSynchronize(stream->borrows ? gpu_device_stream(stream->device) : stream->handle);
}

void gpu_stream_close(GpuStream *stream)
{
    if (!stream->device)
        return;
    const bool entered = gpu_device_enter_quietly(stream->device);
    gpu_stream_drain(stream);
    if (stream->handle && !stream->borrows)
        driver.cuStreamDestroy(stream->handle);
    gpu_timer_free(&stream->timer);
    gpu_event_free(&stream->device_reached);
    gpu_event_free(&stream->work_done);
    gpu_modules_release(&stream->modules);
    gpu_device_leave_quietly(entered);
    av_buffer_unref(&stream->device);
    *stream = (GpuStream){0};
}

int gpu_event_record(CUevent *event, CUstream stream, void *log)
{
    const int status = *event ? 0 : DRIVER_CALL(log, cuEventCreate, event, CU_EVENT_DISABLE_TIMING);
    return status < 0 ? status : DRIVER_CALL(log, cuEventRecord, *event, stream);
}

/* cuEventSynchronize() would keep a core busy for as long as the GPU is, which on a shared one is most of the time. */
int gpu_event_outcome(CUevent event)
{
    const int64_t began = av_gettime_relative();
    int status;
    while ((status = driver.cuEventQuery(event)) == DRIVER_NOT_READY) {
        const int64_t waited = av_gettime_relative() - began;
        if (waited > SPIN_MICROSECONDS)
            av_usleep(FFMIN(waited / 16, LONGEST_NAP_MICROSECONDS));
    }
    return status;
}

int gpu_event_wait(CUevent event, void *log)
{
    return driver_check(log, gpu_event_outcome(event), "cuEventQuery");
}

void gpu_event_free(CUevent *event)
{
    if (*event)
        driver.cuEventDestroy(*event);
    *event = NULL;
}

/* Makes `waiter` wait for all that `leader` holds now. */
static int follow(CUstream waiter, CUstream leader, CUevent *event, void *log)
{
    const int status = gpu_event_record(event, leader, log);
    return status < 0 ? status : DRIVER_CALL(log, cuStreamWaitEvent, waiter, *event, 0);
}

int gpu_follow_device(GpuStream *stream)
{
    CUstream shared = gpu_device_stream(stream->device);
    return stream->handle == shared ? 0 : follow(stream->handle, shared, &stream->device_reached, stream->log);
}

int gpu_begin(GpuStream *stream)
{
    int status = gpu_device_enter(stream->device, stream->log);
    if (status < 0)
        return status;
    if ((status = gpu_follow_device(stream)) >= 0)
        status = gpu_timer_start(stream->timer, stream->handle);
    return status < 0 ? gpu_device_leave(status, stream->log) : 0;
}

int gpu_begin_on(GpuStream *stream, CUstream handle)
{
    stream->handle = handle;
    return gpu_begin(stream);
}

int gpu_end(GpuStream *stream, int status)
{
    CUstream shared = gpu_device_stream(stream->device);
    if (status >= 0)
        status = gpu_timer_stop(stream->timer, stream->handle);
    if (status >= 0 && stream->handle != shared)
        status = follow(shared, stream->handle, &stream->work_done, stream->log);
    /* The caller is about to free frames that queued work may still use. */
    if (status < 0)
        driver.cuStreamSynchronize(stream->handle);
    return gpu_device_leave(status, stream->log);
}

int gpu_launch(GpuStream *stream, const GpuKernel *kernel, GpuGrid grid, const void *params)
{
    GpuFunction function;
    int status = gpu_modules_find(stream->modules, kernel, &function, stream->log);
    if (status < 0)
        return status;

    const int threads = grid.threads_x * grid.threads_y;
    if (threads > function.max_threads) {
        av_log(stream->log, AV_LOG_ERROR,
               "Kernel %s cannot run %d threads in a block: with %d registers a thread, it allows at most %d.\n",
               kernel->name, threads, function.registers, function.max_threads);
        return AVERROR(EINVAL);
    }
    void *arguments[] = {(void *)params};
    status = driver.cuLaunchKernel(function.handle, grid.blocks_x, grid.blocks_y, grid.blocks_z ? grid.blocks_z : 1,
                                   grid.threads_x, grid.threads_y, 1, 0, stream->handle, arguments, NULL);
    if (status == DRIVER_OK)
        return 0;
    char action[96];
    snprintf(action, sizeof(action), "Launching kernel %s", kernel->name);
    return driver_check(stream->log, status, action);
}
