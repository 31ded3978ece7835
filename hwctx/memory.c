#include "memory.h"

#include <libavutil/macros.h>

void gpu_buffer_free(GpuStream *stream, GpuBuffer *buffer)
{
    if (!buffer->address)
        return;
    const bool entered = gpu_device_enter_quietly(stream->device);
    driver.cuStreamSynchronize(stream->handle);
    driver.cuMemFree(buffer->address);
    gpu_device_leave_quietly(entered);
    *buffer = (GpuBuffer){0};
}

int gpu_buffer_reserve(GpuStream *stream, GpuBuffer *buffer, size_t size)
{
    if (size <= buffer->size)
        return 0;
    gpu_buffer_free(stream, buffer);
    CUdeviceptr address;
    const int status = DRIVER_CALL(stream->log, cuMemAlloc, &address, size);
    if (status >= 0)
        *buffer = (GpuBuffer){address, size};
    return status;
}

int gpu_buffer_write(GpuStream *stream, GpuBuffer *buffer, const void *data, size_t size)
{
    const int status = gpu_buffer_reserve(stream, buffer, size);
    /* The driver stages a copy from pageable memory before it returns. */
    return status < 0 ? status
                      : DRIVER_CALL(stream->log, cuMemcpyHtoDAsync, buffer->address, data, size, stream->handle);
}

int gpu_scratch_assign(GpuStream *stream, GpuScratch *scratch, GpuPicture *picture)
{
    const PlaneSizes sizes = plane_sizes(picture->format, picture->width, picture->height);
    size_t row_bytes = 0;
    size_t rows = 0;
    for (int i = 0; i < sizes.count; i++) {
        row_bytes = FFMAX(row_bytes, (size_t)sizes.row_bytes[i]);
        rows += sizes.rows[i];
    }
    if (row_bytes > scratch->pitch || rows * scratch->pitch > scratch->buffer.size) {
        gpu_buffer_free(stream, &scratch->buffer);
        CUdeviceptr address;
        const int status = DRIVER_CALL(stream->log, cuMemAllocPitch, &address, &scratch->pitch, row_bytes, rows, 16);
        if (status < 0)
            return status;
        scratch->buffer = (GpuBuffer){address, rows * scratch->pitch};
    }
    DeviceAddress next = scratch->buffer.address;
    for (int i = 0; i < sizes.count; i++) {
        picture->planes[i] = next;
        picture->pitches[i] = (int)scratch->pitch;
        next += sizes.rows[i] * scratch->pitch;
    }
    return 0;
}

int gpu_clear(GpuStream *stream, DeviceAddress address, size_t size)
{
    return DRIVER_CALL(stream->log, cuMemsetD8Async, address, 0, size, stream->handle);
}
