#include "pinned.h"

#include <libavutil/mem.h>

#include "device.h"
#include "picture.h"

#define PINNED_LIMIT ((size_t)256 << 20)
/* The row alignment and end padding that FFmpeg's SIMD code expects. */
#define SIMD_BYTES 64

/* Lives until the last buffer is freed, and keeps the context alive that long. */
struct PinnedBudget {
    AVBufferRef *device;
    size_t buffers_left;
    bool refused;
};

static void free_pinned(void *opaque, uint8_t *data)
{
    const PinnedBudget *budget = opaque;
    const bool entered = gpu_device_enter_quietly(budget->device);
    driver.cuMemFreeHost(data);
    gpu_device_leave_quietly(entered);
}

static AVBufferRef *allocate_pinned(void *opaque, size_t size)
{
    PinnedBudget *budget = opaque;
    if (!budget->buffers_left || budget->refused)
        return NULL;
    void *data = NULL;
    const bool entered = gpu_device_enter_quietly(budget->device);
    budget->refused = !entered || driver.cuMemHostAlloc(&data, size, 0) != DRIVER_OK;
    gpu_device_leave_quietly(entered);
    if (budget->refused)
        return NULL;
    AVBufferRef *buffer = av_buffer_create(data, size, free_pinned, budget, 0);
    if (buffer)
        budget->buffers_left--;
    else
        free_pinned(budget, data);
    return buffer;
}

static void free_budget(void *opaque)
{
    PinnedBudget *budget = opaque;
    av_buffer_unref(&budget->device);
    av_free(budget);
}

void pinned_pool_free(PinnedPool *pool)
{
    av_buffer_pool_uninit(&pool->buffers);
    pool->budget = NULL;
}

static int prepare(PinnedPool *pool, AVBufferRef *device, size_t size, int needed)
{
    if (pool->buffers && pool->buffer_size == size && pool->budget->device->data == device->data)
        return 0;
    pinned_pool_free(pool);
    PinnedBudget *budget = av_mallocz(sizeof(*budget));
    if (!budget)
        return AVERROR(ENOMEM);
    budget->buffers_left = FFMAX(PINNED_LIMIT / size, (size_t)needed);
    if (!(budget->device = av_buffer_ref(device)) ||
        !(pool->buffers = av_buffer_pool_init2(size, budget, allocate_pinned, free_budget))) {
        free_budget(budget);
        return AVERROR(ENOMEM);
    }
    pool->budget = budget;
    pool->buffer_size = size;
    return 0;
}

int pinned_pool_get(PinnedPool *pool, AVBufferRef *device, int needed, AVFrame *frame, void *log)
{
    const PlaneSizes sizes = plane_sizes(frame->format, frame->width, frame->height);
    size_t offsets[5] = {0};
    for (int i = 0; i < sizes.count; i++)
        offsets[i + 1] = offsets[i] + (size_t)FFALIGN(sizes.row_bytes[i], SIMD_BYTES) * sizes.rows[i];
    const int status = prepare(pool, device, offsets[sizes.count] + SIMD_BYTES, needed);
    if (status < 0)
        return status;

    if (!(frame->buf[0] = av_buffer_pool_get(pool->buffers))) {
        if (!pool->warned)
            av_log(log, AV_LOG_WARNING, "%s; using ordinary memory, which is slower to copy.\n",
                   pool->budget->refused ? "The driver cannot pin more memory"
                                         : "Later filters hold all the pinned frames");
        pool->warned = true;
        return av_frame_get_buffer(frame, 0);
    }
    for (int i = 0; i < sizes.count; i++) {
        frame->data[i] = frame->buf[0]->data + offsets[i];
        frame->linesize[i] = FFALIGN(sizes.row_bytes[i], SIMD_BYTES);
    }
    return 0;
}
