/* The device heap, behind malloc() in kernels. */
#include <stdlib.h>
#include <string.h>

#include "emulator.h"

typedef struct HeapBlock {
    struct HeapBlock *next;
    size_t size;
    _Alignas(16) uint8_t data[];
} HeapBlock;

void *heap_allocate(Heap *heap, size_t size)
{
    heap->in_use = true;
    if (size > heap->limit - heap->used)
        return NULL;
    HeapBlock *block = must_allocate(sizeof(*block) + size);
    block->next = heap->blocks;
    block->size = size;
    heap->blocks = block;
    heap->used += size;
    return memset(block->data, POISON, size);
}

bool heap_release(Heap *heap, void *memory)
{
    HeapBlock **place = &heap->blocks;
    while (*place && (*place)->data != memory)
        place = &(*place)->next;
    HeapBlock *block = *place;
    if (!block)
        return false;
    *place = block->next;
    heap->used -= block->size;
    free(block);
    return true;
}

void heap_clear(Heap *heap)
{
    while (heap->blocks)
        heap_release(heap, heap->blocks->data);
}

static int get_limit(size_t *value, int limit)
{
    *value = current_context()->heap.limit;
    return limit == LIMIT_HEAP_SIZE ? DRIVER_OK : complain(DRIVER_NOT_SUPPORTED, "only the heap's limit is emulated");
}

static int set_limit(int limit, size_t value)
{
    Heap *heap = &current_context()->heap;
    if (limit != LIMIT_HEAP_SIZE)
        return complain(DRIVER_NOT_SUPPORTED, "only the heap's limit is emulated");
    if (value > (size_t)settings.memory << 20)
        return DRIVER_OUT_OF_MEMORY;
    finish_everything();
    if (heap->in_use)
        return DRIVER_INVALID_VALUE;
    heap->limit = value;
    return DRIVER_OK;
}

int cuCtxGetLimit(size_t *value, int limit)
{
    RETURN_CALL(NEEDS_CONTEXT, get_limit(value, limit));
}

int cuCtxSetLimit(int limit, size_t value)
{
    RETURN_CALL(NEEDS_CONTEXT, set_limit(limit, value));
}
