#include "pinnable.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <unistd.h>

#include <libavutil/mem.h>

#include "device.h"
#include "picture.h"

#define PLANE_ALIGNMENT 64
#define HUGE_PAGE ((size_t)2 << 20)
/* Pinning takes as long as a few copies, so it waits for a buffer to come back. */
#define UPLOADS_BEFORE_PINNING 1
#define MOST_PINNED ((size_t)2 << 30)
#define SHARE_OF_HOST_MEMORY 8

typedef struct Block {
    LIST_ENTRY(Block) others;
    uint8_t *data;
    size_t size;
    int uploads;
    AVBufferRef *device; /* whose context has pinned it, or NULL */
} Block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, Block) blocks;
static size_t pinned_bytes;
static bool has_stopped; /* after a refusal, or as the process ends */

static void unpin(Block *block)
{
    if (!block->device)
        return;
    const bool entered = gpu_device_enter_quietly(block->device);
    driver.cuMemHostUnregister(block->data);
    gpu_device_leave_quietly(entered);
    av_buffer_unref(&block->device);
    pinned_bytes -= block->size;
}

static void unpin_all(void)
{
    pthread_mutex_lock(&lock);
    has_stopped = true;
    for (Block *block = LIST_FIRST(&blocks); block; block = LIST_NEXT(block, others))
        unpin(block);
    pthread_mutex_unlock(&lock);
}

static void free_block(void *opaque, uint8_t *data)
{
    Block *block = opaque;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(block, others);
    unpin(block);
    pthread_mutex_unlock(&lock);
    free(data);
    av_free(block);
}

/* Whole pages, so that nothing else is pinned with it. Huge ones are quicker to pin and to read. */
static AVBufferRef *allocate_block(size_t size)
{
    const size_t page = sysconf(_SC_PAGESIZE);
    Block *block = av_mallocz(sizeof(*block));
    void *data;
    if (!block || posix_memalign(&data, size < HUGE_PAGE ? page : HUGE_PAGE, FFALIGN(size, page))) {
        av_free(block);
        return NULL;
    }
    *block = (Block){.data = data, .size = FFALIGN(size, page)};
    if (size >= HUGE_PAGE)
        madvise(data, block->size, MADV_HUGEPAGE);
    /* Decoders count on this for the parts of a damaged picture that they never write. */
    memset(data, 0, size);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&blocks, block, others);
    pthread_mutex_unlock(&lock);
    AVBufferRef *buffer = av_buffer_create(data, size, free_block, block, 0);
    if (!buffer)
        free_block(block, data);
    return buffer;
}

void pinnable_pool_free(PinnablePool *pool)
{
    av_buffer_pool_uninit(&pool->buffers);
}

int pinnable_pool_exchange(PinnablePool *pool, AVFrame *frame)
{
    size_t starts[AV_NUM_DATA_POINTERS + 1] = {0};
    int count = 0;
    for (; count < AV_NUM_DATA_POINTERS && frame->buf[count]; count++)
        starts[count + 1] = starts[count] + FFALIGN(frame->buf[count]->size, PLANE_ALIGNMENT);
    if (pool->buffer_size != starts[count])
        pinnable_pool_free(pool);
    pool->buffer_size = starts[count];
    if (!pool->buffers)
        pool->buffers = av_buffer_pool_init(pool->buffer_size, allocate_block);
    AVBufferRef *buffer = pool->buffers ? av_buffer_pool_get(pool->buffers) : NULL;
    if (!buffer)
        return AVERROR(ENOMEM);
    for (int i = 0; i < count; i++) {
        for (uint8_t **plane = frame->data; plane < frame->data + AV_NUM_DATA_POINTERS; plane++) {
            const size_t offset = (uintptr_t)*plane - (uintptr_t)frame->buf[i]->data;
            if (offset < frame->buf[i]->size)
                *plane = buffer->data + starts[i] + offset;
        }
        av_buffer_unref(&frame->buf[i]);
    }
    frame->buf[0] = buffer;
    return 0;
}

/* A filter may have flipped the frame, or given it another's plane. */
static bool lies_in(const AVFrame *frame, const Block *block)
{
    const PlaneSizes sizes = plane_sizes(frame->format, frame->width, frame->height);
    bool inside = true;
    for (int i = 0; inside && i < sizes.count; i++) {
        const size_t offset = (uintptr_t)frame->data[i] - (uintptr_t)block->data;
        inside = frame->linesize[i] >= sizes.row_bytes[i] && offset < block->size &&
                 (size_t)frame->linesize[i] * (sizes.rows[i] - 1) + sizes.row_bytes[i] <= block->size - offset;
    }
    return inside;
}

static void pin(Block *block, AVBufferRef *device, void *log)
{
    static bool has_begun;
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (pinned_bytes + block->size > FFMIN(MOST_PINNED, memory / SHARE_OF_HOST_MEMORY) ||
        !(block->device = av_buffer_ref(device)))
        return;
    if (driver.cuMemHostRegister(block->data, block->size, REGISTER_FOR_ALL_CONTEXTS) != DRIVER_OK) {
        av_log(log, AV_LOG_VERBOSE, "The driver cannot pin more of the decoder's frames, so they are copied.\n");
        av_buffer_unref(&block->device);
        has_stopped = true;
        return;
    }
    pinned_bytes += block->size;
    if (!has_begun) {
        av_log(log, AV_LOG_VERBOSE, "Uploading straight from the decoder's frames.\n");
        /* Registered after the driver has started, so it runs before the driver shuts down. */
        atexit(unpin_all);
    }
    has_begun = true;
}

bool pinnable_frame_pin(const AVFrame *frame, AVBufferRef *device, void *log)
{
    pthread_mutex_lock(&lock);
    Block *block = LIST_FIRST(&blocks);
    while (block && (uintptr_t)frame->data[0] - (uintptr_t)block->data >= block->size)
        block = LIST_NEXT(block, others);
    const bool is_inside = block && lies_in(frame, block);
    if (is_inside && !block->device && !has_stopped) {
        if (block->uploads < UPLOADS_BEFORE_PINNING)
            block->uploads++;
        else
            pin(block, device, log);
    }
    const bool is_pinned = is_inside && block->device;
    pthread_mutex_unlock(&lock);
    return is_pinned;
}
