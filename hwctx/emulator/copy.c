/* Copies and fills. As on hardware, only pinned host memory is read or written after the call returns. */
#include <string.h>

#include "emulator.h"

EXPORT int cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes);
EXPORT int cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream);
EXPORT int cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes);
EXPORT int cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes);
EXPORT int cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes);
EXPORT int cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream);
EXPORT int cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy);
EXPORT int cuMemsetD8_v2(CUdeviceptr address, unsigned char value, size_t bytes);

typedef struct Side {
    uint8_t *data;
    size_t pitch;
    const Context *owner; /* NULL for host memory */
} Side;

typedef struct Copy {
    Side from, to;
    size_t row_bytes, rows;
    uint8_t fill; /* where there is no source */
    uint8_t staged[];
} Copy;

static Side host_side(const void *data, size_t pitch)
{
    return (Side){(uint8_t *)data, pitch, NULL};
}

static Side device_side(CUdeviceptr address, size_t pitch, const Context *owner)
{
    return (Side){(uint8_t *)address, pitch, owner};
}

static void run_copy(void *data)
{
    const Copy *copy = data;
    for (size_t y = 0; y < copy->rows; y++) {
        uint8_t *row = copy->to.data + y * copy->to.pitch;
        if (copy->from.data)
            memcpy(row, copy->from.data + y * copy->from.pitch, copy->row_bytes);
        else
            memset(row, copy->fill, copy->row_bytes);
    }
}

static int check_side(const Copy *copy, const Side *side, bool *pageable)
{
    if (side->pitch < copy->row_bytes || side->pitch > INT32_MAX)
        return complain(DRIVER_INVALID_VALUE, "a pitch of %zu for rows of %zu bytes", side->pitch, copy->row_bytes);
    const Allocation *whole = allocation_at((uint64_t)side->data, (copy->rows - 1) * side->pitch + copy->row_bytes);
    *pageable = !side->owner && !allocation_at((uint64_t)side->data, 1);
    if (*pageable)
        return DRIVER_OK;
    if (!whole || whole->object.kind != (side->owner ? DEVICE_MEMORY : PINNED_MEMORY))
        return complain(DRIVER_INVALID_VALUE, "a copy outside any allocation of its kind");
    if (side->owner && whole->object.context != side->owner)
        return complain(DRIVER_INVALID_VALUE, "a copy with memory of another context");
    return DRIVER_OK;
}

static int enqueue(Copy copy, CUstream handle)
{
    Stream *stream;
    bool from_pageable = false;
    bool to_pageable = false;
    int status = stream_resolve(handle, &stream);
    if (status || !copy.rows || !copy.row_bytes || (status = check_side(&copy, &copy.to, &to_pageable)) ||
        (copy.from.data && (status = check_side(&copy, &copy.from, &from_pageable))))
        return status;

    Copy *queued = must_allocate(sizeof(copy) + (from_pageable ? copy.rows * copy.row_bytes : 0));
    *queued = copy;
    if (from_pageable) {
        queued->from = copy.to = host_side(queued->staged, copy.row_bytes);
        run_copy(&copy);
    }
    stream_enqueue(stream, run_copy, queued);
    return to_pageable ? stream_finish(stream) : DRIVER_OK;
}

static int enqueue_row(Side to, Side from, uint8_t fill, CUstream stream)
{
    return enqueue((Copy){.from = from, .to = to, .row_bytes = to.pitch, .rows = 1, .fill = fill}, stream);
}

int cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t bytes, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, enqueue_row(device_side(address, bytes, current_context()), (Side){0}, value, stream));
}

int cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT,
                enqueue_row(device_side(to, bytes, current_context()), host_side(from, bytes), 0, stream));
}

int cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT,
                enqueue_row(host_side(to, bytes), device_side(from, bytes, current_context()), 0, stream));
}

int cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, enqueue_row(device_side(to, bytes, current_context()),
                                           device_side(from, bytes, current_context()), 0, stream));
}

static Side side_at(CUdeviceptr address, size_t bytes)
{
    const Allocation *allocation = allocation_at(address, 1);
    return device_side(address, bytes,
                       allocation && allocation->object.kind == DEVICE_MEMORY ? allocation->object.context : NULL);
}

int cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, enqueue_row(side_at(to, bytes), side_at(from, bytes), 0, stream));
}

/* The calls with no stream use the legacy one, and wait only until the caller's host memory is done with. So a copy
 * from pageable memory may not have landed when they return. */
static int wait_if_pinned(int status, const void *to, const void *from)
{
    const Allocation *ends[] = {allocation_at((uint64_t)to, 1), allocation_at((uint64_t)from, 1)};
    for (int i = 0; !status && i < 2; i++) {
        if (ends[i] && ends[i]->object.kind == PINNED_MEMORY)
            return stream_finish(current_context()->legacy);
    }
    return status;
}

static int copy_row(Side to, Side from)
{
    return wait_if_pinned(enqueue_row(to, from, 0, NULL), to.data, from.data);
}

int cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    RETURN_CALL(NEEDS_CONTEXT, copy_row(side_at(to, bytes), side_at(from, bytes)));
}

int cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes)
{
    RETURN_CALL(NEEDS_CONTEXT, copy_row(device_side(to, bytes, current_context()), host_side(from, bytes)));
}

int cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes)
{
    RETURN_CALL(NEEDS_CONTEXT, copy_row(host_side(to, bytes), device_side(from, bytes, current_context())));
}

int cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    RETURN_CALL(NEEDS_CONTEXT,
                copy_row(device_side(to, bytes, current_context()), device_side(from, bytes, current_context())));
}

int cuMemsetD8_v2(CUdeviceptr address, unsigned char value, size_t bytes)
{
    RETURN_CALL(NEEDS_CONTEXT, enqueue_row(device_side(address, bytes, current_context()), (Side){0}, value, NULL));
}

static Side pitched_side(const PeerCopySide *side)
{
    const size_t offset = side->y * side->pitch + side->x;
    return side->type == CU_MEMORYTYPE_HOST
               ? host_side((const uint8_t *)side->host + offset, side->pitch)
               : device_side(side->device + offset, side->pitch, (const Context *)side->context);
}

static int enqueue_pitched(const PeerCopy *copy, CUstream stream)
{
    if (copy->depth != 1 || copy->from.type == CU_MEMORYTYPE_ARRAY || copy->to.type == CU_MEMORYTYPE_ARRAY)
        return complain(DRIVER_NOT_SUPPORTED, "arrays and volumes are not emulated");
    return enqueue((Copy){pitched_side(&copy->from), pitched_side(&copy->to), copy->row_bytes, copy->rows, 0}, stream);
}

int cuMemcpy3DPeerAsync(const PeerCopy *copy, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, enqueue_pitched(copy, stream));
}

static int enqueue_2d(const CUDA_MEMCPY2D *copy, CUstream stream)
{
#define SIDE(end)                                                                                            \
    {                                                                                                        \
        .x = copy->end##XInBytes, .y = copy->end##Y, .type = copy->end##MemoryType, .host = copy->end##Host, \
        .device = copy->end##Device, .context = (CUcontext)current_context(), .pitch = copy->end##Pitch      \
    }
    const PeerCopy general = {SIDE(src), SIDE(dst), copy->WidthInBytes, copy->Height, 1};
    return enqueue_pitched(&general, stream);
}

int cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, enqueue_2d(copy, stream));
}

int cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy)
{
    RETURN_CALL(NEEDS_CONTEXT, wait_if_pinned(enqueue_2d(copy, NULL), copy->dstHost, copy->srcHost));
}
