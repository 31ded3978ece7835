/* Memory for batches. A consumer lets go of a tensor while its kernels are still queued, on streams that we cannot
 * know. So a block is used again only after all that the whole context had queued by then is done. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include <libavutil/mem.h>

#include "hwctx/stream.h"
#include "native.h"

/* Rather than allocate beyond this many busy blocks of a size, the host waits for the GPU. */
#define MAX_BUSY 2
#define MAX_IDLE 8

struct Block {
    TAILQ_ENTRY(Block) others;
    Store *store;
    atomic_int users;
    CUdeviceptr address;
    size_t size;
    CUevent written, unused;
    bool is_fenced; /* `unused` was recorded after the last user left */
};

TAILQ_HEAD(Blocks, Block);

struct Store {
    AVBufferRef *device;
    atomic_int users;   /* its owner, and each block */
    struct Blocks idle; /* the owner's alone, oldest first */
    int idle_count;
    pthread_mutex_t lock; /* of the rest */
    struct Blocks returned;
    bool is_closed;
};

static void leave_store(Store *store)
{
    if (--store->users)
        return;
    av_buffer_unref(&store->device);
    pthread_mutex_destroy(&store->lock);
    av_free(store);
}

/* Drivers before CUDA 12.5 can only wait on the host. */
static int fence(Block *block)
{
    if (block->is_fenced)
        return 0;
    block->is_fenced = true;
    const CUcontext context = gpu_device_context(block->store->device);
    if (driver.cuCtxRecordEvent && driver.cuCtxRecordEvent(context, block->unused) == DRIVER_OK)
        return DRIVER_OK;
    return driver.cuCtxSynchronize();
}

static void destroy(Block *block)
{
    const bool entered = gpu_device_enter_quietly(block->store->device);
    if (block->address) {
        fence(block);
        gpu_event_outcome(block->unused);
        driver.cuMemFree(block->address);
    }
    gpu_event_free(&block->written);
    gpu_event_free(&block->unused);
    gpu_device_leave_quietly(entered);
    leave_store(block->store);
    av_free(block);
}

static Block *take_idle(Store *store, Block *block)
{
    TAILQ_REMOVE(&store->idle, block, others);
    store->idle_count--;
    return block;
}

static void collect(Store *store, bool closing)
{
    pthread_mutex_lock(&store->lock);
    store->is_closed = closing;
    for (const Block *block = TAILQ_FIRST(&store->returned); block; block = TAILQ_NEXT(block, others))
        store->idle_count++;
    TAILQ_CONCAT(&store->idle, &store->returned, others);
    pthread_mutex_unlock(&store->lock);
    while (store->idle_count > (closing ? 0 : MAX_IDLE))
        destroy(take_idle(store, TAILQ_FIRST(&store->idle))); // NOLINT(clang-analyzer-unix.Malloc)
}

int cuvf_python_store_create(Store **store, AVBufferRef *device)
{
    Store *created = av_mallocz(sizeof(*created));
    if (!created || !(created->device = av_buffer_ref(device))) {
        av_free(created);
        return AVERROR(ENOMEM);
    }
    created->users = 1;
    pthread_mutex_init(&created->lock, NULL);
    TAILQ_INIT(&created->idle);
    TAILQ_INIT(&created->returned);
    *store = created;
    return 0;
}

void cuvf_python_store_free(Store **store)
{
    if (!*store)
        return;
    collect(*store, true);
    leave_store(*store);
    *store = NULL;
}

/* Leaves *found NULL if a new block is better. */
static int reuse(Store *store, size_t size, Block **found)
{
    Block *oldest = NULL;
    int busy = 0;
    for (Block *block = TAILQ_FIRST(&store->idle); block; block = TAILQ_NEXT(block, others)) {
        const int status = driver_check(NULL, fence(block), "Waiting for the GPU");
        if (status < 0)
            return status;
        if (block->size < size || block->size / 2 > size)
            continue;
        oldest = oldest ? oldest : block;
        busy++;
    }
    if (!oldest || (busy <= MAX_BUSY && driver.cuEventQuery(oldest->unused) != DRIVER_OK))
        return 0;
    const int status = gpu_event_wait(oldest->unused, NULL);
    if (status >= 0)
        *found = take_idle(store, oldest);
    return status;
}

static int allocate(Store *store, size_t size, Block **created)
{
    Block *block = av_mallocz(sizeof(*block));
    if (!block)
        return AVERROR(ENOMEM);
    block->store = store;
    block->size = size;
    store->users++;
    int status = DRIVER_CALL(NULL, cuEventCreate, &block->unused, CU_EVENT_DISABLE_TIMING);
    if (status >= 0 && (status = DRIVER_CALL(NULL, cuMemAlloc, &block->address, size)) >= 0)
        *created = block;
    else
        destroy(block);
    return status;
}

int cuvf_python_block_create(Block **block, Store *store, size_t size)
{
    *block = NULL;
    collect(store, false);
    int status = gpu_device_enter(store->device, NULL);
    if (status < 0)
        return status;
    size = FFMAX(size, 1);
    if ((status = reuse(store, size, block)) >= 0 && !*block)
        status = allocate(store, size, block);
    if (*block) {
        (*block)->users = 1;
        (*block)->is_fenced = false;
    }
    return gpu_device_leave(status, NULL);
}

Block *block_share(Block *block)
{
    block->users++;
    return block;
}

/* While the store is open this makes no driver call, which could spoil a CUDA graph that is being captured. */
void cuvf_python_block_free(Block **reference)
{
    Block *block = *reference;
    *reference = NULL;
    if (!block || --block->users)
        return;
    Store *store = block->store;
    pthread_mutex_lock(&store->lock);
    const bool is_closed = store->is_closed;
    if (!is_closed)
        TAILQ_INSERT_TAIL(&store->returned, block, others);
    pthread_mutex_unlock(&store->lock);
    if (is_closed)
        destroy(block);
}

void *cuvf_python_block_address(const Block *block)
{
    return (void *)block->address;
}

int cuvf_python_block_mark_written(Block *block)
{
    const AVBufferRef *device = block->store->device;
    const int status = gpu_device_enter(device, NULL);
    return status < 0 ? status
                      : gpu_device_leave(gpu_event_record(&block->written, gpu_device_stream(device), NULL), NULL);
}

int cuvf_python_block_fence(const Block *block, CUstream consumer)
{
    const int status = gpu_device_enter(block->store->device, NULL);
    return status < 0 ? status
                      : gpu_device_leave(DRIVER_CALL(NULL, cuStreamWaitEvent, consumer, block->written, 0), NULL);
}

/* A copy to pageable memory is done when the call returns. */
int cuvf_python_block_download(const Block *block, void *to, size_t size)
{
    const AVBufferRef *device = block->store->device;
    const int status = gpu_device_enter(device, NULL);
    if (status < 0)
        return status;
    return gpu_device_leave(DRIVER_CALL(NULL, cuMemcpyDtoHAsync, to, block->address, size, gpu_device_stream(device)),
                            NULL);
}
