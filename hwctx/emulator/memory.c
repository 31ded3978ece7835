/* Allocations: poisoned when new, with a guard zone on either side. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "emulator.h"

#define GUARD_BYTES TEXTURE_ALIGNMENT
#define GUARD 0x5C

EXPORT int cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size, CUdeviceptr address);

static void *by_address;
static size_t pinned_bytes, device_bytes[MAX_DEVICES];

/* Two that overlap are equal. */
static int compare_ranges(const void *first, const void *second)
{
    const Allocation *a = first, *b = second;
    const uintptr_t from = (uintptr_t)a->data, to = (uintptr_t)b->data;
    steps++;
    return from < to ? -(to - from >= a->size) : from - to >= b->size;
}

static size_t *bytes_used(Kind kind, const Context *context)
{
    return kind == DEVICE_MEMORY ? &device_bytes[context->device] : &pinned_bytes;
}

Allocation *allocation_create(Kind kind, Context *context, uint8_t *data, size_t size, bool borrowed)
{
    Allocation *allocation = object_create(kind, sizeof(*allocation), context);
    allocation->data = data;
    allocation->size = size;
    allocation->borrowed = borrowed;
    must_insert(allocation, &by_address, compare_ranges);
    *bytes_used(kind, context) += size;
    return allocation;
}

Allocation *allocation_at(uint64_t address, size_t size)
{
    Allocation **found = tfind(&(Allocation){.data = (uint8_t *)address, .size = 1}, &by_address, compare_ranges);
    return found && size <= (*found)->size - (address - (uint64_t)(*found)->data) ? *found : NULL;
}

size_t bytes_pinned(void)
{
    return pinned_bytes;
}

void allocation_dispose(Allocation *allocation)
{
    tdelete(allocation, &by_address, compare_ranges);
    *bytes_used(allocation->object.kind, allocation->object.context) -= allocation->size;
    if (allocation->borrowed || isolated_release(allocation->data))
        return;
    uint8_t *block = allocation->data - GUARD_BYTES;
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        if (block[i] != GUARD || allocation->data[allocation->size + i] != GUARD) {
            complain(0, "something wrote outside an allocation of %zu bytes", allocation->size);
            break;
        }
    }
    free(block);
}

static size_t bytes_available(Kind kind)
{
    const size_t limit = (size_t)(kind == DEVICE_MEMORY ? settings.memory : settings.pinned) << 20;
    const size_t used = *bytes_used(kind, current_context());
    return used < limit ? limit - used : 0;
}

static uint8_t *guarded_allocate(size_t size)
{
    void *block;
    if (posix_memalign(&block, TEXTURE_ALIGNMENT, GUARD_BYTES + size + GUARD_BYTES))
        return NULL;
    uint8_t *data = (uint8_t *)block + GUARD_BYTES;
    memset(block, GUARD, GUARD_BYTES);
    memset(data, POISON, size);
    memset(data + size, GUARD, GUARD_BYTES);
    return data;
}

static int allocate(Kind kind, size_t size, void *result)
{
    if (!size)
        return complain(DRIVER_INVALID_VALUE, "an allocation of no bytes");
    if (size > bytes_available(kind))
        return DRIVER_OUT_OF_MEMORY;
    uint8_t *data = kind == DEVICE_MEMORY && library_any_is_open() ? isolated_allocate(size) : guarded_allocate(size);
    if (!data)
        return DRIVER_OUT_OF_MEMORY;
    Allocation *allocation = allocation_create(kind, current_context(), data, size, false);
    memcpy(result, &allocation->data, sizeof(allocation->data));
    return DRIVER_OK;
}

static int release(Kind kind, uint64_t address)
{
    Allocation *allocation = allocation_at(address, 1);
    if (!allocation || (uint64_t)allocation->data != address || allocation->object.kind != kind)
        return complain(DRIVER_INVALID_VALUE, "freeing what was not allocated");
    object_destroy(&allocation->object);
    return DRIVER_OK;
}

static int report_memory(size_t *available, size_t *total)
{
    *available = bytes_available(DEVICE_MEMORY);
    *total = (size_t)settings.memory << 20;
    return DRIVER_OK;
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    RETURN_CALL(NEEDS_CONTEXT, report_memory(available, total));
}

int cuMemAlloc_v2(CUdeviceptr *address, size_t bytes)
{
    RETURN_CALL(NEEDS_CONTEXT, allocate(DEVICE_MEMORY, bytes, address));
}

int cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t row_bytes, size_t rows, unsigned access)
{
    const bool valid = access == 4 || access == 8 || access == 16;
    /* Always wider than asked, so that code which takes the width for the pitch goes wrong. */
    *pitch = (row_bytes / TEXTURE_ALIGNMENT + 1) * TEXTURE_ALIGNMENT;
    RETURN_CALL(NEEDS_CONTEXT, valid ? allocate(DEVICE_MEMORY, *pitch * rows, address) : DRIVER_INVALID_VALUE);
}

int cuMemFree_v2(CUdeviceptr address)
{
    RETURN_CALL(FREES, release(DEVICE_MEMORY, address));
}

int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    (void)flags;
    RETURN_CALL(NEEDS_CONTEXT, allocate(PINNED_MEMORY, bytes, memory));
}

int cuMemFreeHost(void *memory)
{
    RETURN_CALL(FREES, release(PINNED_MEMORY, (uint64_t)memory));
}

static int pin(uint8_t *data, size_t size)
{
    if (!size || allocation_at((uint64_t)data, 1) || allocation_at((uint64_t)data + size - 1, 1))
        return complain(DRIVER_INVALID_VALUE, "pinning what is pinned already");
    if (size > bytes_available(PINNED_MEMORY))
        return DRIVER_OUT_OF_MEMORY;
    allocation_create(PINNED_MEMORY, current_context(), data, size, true);
    return DRIVER_OK;
}

int cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags)
{
    (void)flags;
    RETURN_CALL(NEEDS_CONTEXT, pin(memory, bytes));
}

int cuMemHostUnregister(void *memory)
{
    RETURN_CALL(FREES, release(PINNED_MEMORY, (uint64_t)memory));
}

static int report_range(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
    const Allocation *allocation = allocation_at(address, 1);
    if (!allocation)
        return DRIVER_NOT_FOUND;
    *base = (CUdeviceptr)allocation->data;
    *size = allocation->size;
    return DRIVER_OK;
}

int cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
    RETURN_CALL(NEEDS_CONTEXT, report_range(base, size, address));
}

static int report_attribute(void *value, int attribute, CUdeviceptr address)
{
    const Allocation *allocation = allocation_at(address, 1);
    if (!allocation)
        return DRIVER_INVALID_VALUE;
    if (attribute == POINTER_CONTEXT)
        *(CUcontext *)value = (CUcontext)allocation->object.context;
    else if (attribute == POINTER_MEMORY_TYPE)
        *(unsigned *)value = allocation->object.kind == DEVICE_MEMORY ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    else if (attribute == POINTER_IS_MANAGED)
        *(unsigned *)value = 0;
    else
        return complain(DRIVER_NOT_SUPPORTED, "the pointer attribute %d is not emulated", attribute);
    return DRIVER_OK;
}

int cuPointerGetAttribute(void *value, int attribute, CUdeviceptr address)
{
    RETURN_CALL(NEEDS_NOTHING, report_attribute(value, attribute, address));
}
