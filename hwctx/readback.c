#include "readback.h"

#include <stdatomic.h>
#include <string.h>

#include <libavutil/time.h>

/* A word that a kernel has yet to store. If that is its true value, the event ends the wait instead. */
#define ABSENT UINT64_MAX
/* A few times what an idle GPU needs to measure a 4K frame. */
#define WATCH_MICROSECONDS 60

void gpu_readback_free(GpuStream *stream, Readback *readback)
{
    if (!readback->bytes && !readback->arrived)
        return;
    const bool entered = gpu_device_enter_quietly(stream->device);
    driver.cuStreamSynchronize(stream->handle);
    if (readback->bytes)
        driver.cuMemFreeHost(readback->bytes);
    gpu_event_free(&readback->arrived);
    gpu_device_leave_quietly(entered);
    *readback = (Readback){0};
}

static int reserve(GpuStream *stream, Readback *readback, size_t size)
{
    if (size <= readback->size)
        return 0;
    gpu_readback_free(stream, readback);
    void *bytes;
    const int status = DRIVER_CALL(stream->log, cuMemHostAlloc, &bytes, size, 0);
    if (status >= 0)
        *readback = (Readback){.bytes = bytes, .size = size};
    return status;
}

int gpu_readback_mark(GpuStream *stream, Readback *readback)
{
    return gpu_event_record(&readback->arrived, stream->handle, stream->log);
}

int gpu_readback_copy(GpuStream *stream, Readback *readback, DeviceAddress from, size_t size)
{
    int status = reserve(stream, readback, size);
    readback->mapped_words = 0;
    if (status >= 0)
        status = DRIVER_CALL(stream->log, cuMemcpyDtoHAsync, readback->bytes, from, size, stream->handle);
    return status < 0 ? status : gpu_readback_mark(stream, readback);
}

int gpu_readback_map(GpuStream *stream, Readback *readback, size_t size, DeviceAddress *address)
{
    const int status = reserve(stream, readback, size);
    if (status < 0)
        return status;
    memset(readback->bytes, (uint8_t)ABSENT, size);
    readback->mapped_words = size / sizeof(uint64_t);
    /* With unified addressing, which every 64-bit process has, pinned memory has one address on both sides. */
    *address = (DeviceAddress)readback->bytes;
    return 0;
}

int gpu_readback_end(GpuStream *stream, int status, Readback *readback)
{
    if (status >= 0)
        status = gpu_timer_stop(stream->timer, stream->handle);
    if (status >= 0)
        status = gpu_readback_mark(stream, readback);
    if (status < 0)
        return gpu_end(stream, status);
    /* After a failure the caller frees the frames at once. */
    if ((status = gpu_device_leave(0, stream->log)) < 0)
        driver.cuStreamSynchronize(stream->handle);
    return status;
}

/* The words arrive some microseconds before the event that follows their kernel does. */
static bool sees_all_words(const Readback *readback)
{
    _Atomic uint64_t *words = readback->bytes;
    const int64_t deadline = av_gettime_relative() + WATCH_MICROSECONDS;
    for (size_t i = 0; i < readback->mapped_words; i++) {
        while (atomic_load_explicit(&words[i], memory_order_acquire) == ABSENT) {
            if (av_gettime_relative() > deadline)
                return false;
        }
    }
    return true;
}

int gpu_readback_wait(GpuStream *stream, Readback *readback)
{
    if (readback->mapped_words && sees_all_words(readback))
        return 0;
    const int status = gpu_device_enter(stream->device, stream->log);
    if (status < 0)
        return status;
    return gpu_device_leave(gpu_event_wait(readback->arrived, stream->log), stream->log);
}
