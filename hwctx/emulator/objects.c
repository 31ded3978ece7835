/* The list of live handles, which lets a stale one be refused and a forgotten one be reported. */
#include <search.h>
#include <stdlib.h>

#include "emulator.h"

struct Objects objects;
static void *by_handle;

static const char *const kind_names[] = {[CONTEXT] = "context",
                                         [STREAM] = "stream",
                                         [EVENT] = "event",
                                         [MODULE] = "module",
                                         [DEVICE_MEMORY] = "device allocation",
                                         [PINNED_MEMORY] = "pinned allocation"};

static int compare_handles(const void *a, const void *b)
{
    steps++;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *object_create(Kind kind, size_t size, Context *context)
{
    Object *object = must_allocate(size);
    *object = (Object){.kind = kind, .context = context};
    LIST_INSERT_HEAD(&objects, object, others);
    must_insert(object, &by_handle, compare_handles);
    return object;
}

bool object_is_live(Kind kind, const void *handle)
{
    return tfind(handle, &by_handle, compare_handles) && ((const Object *)handle)->kind == kind;
}

void *object_find(Kind kind, const void *handle)
{
    if (object_is_live(kind, handle))
        return (void *)handle;
    complain(0, "%p is not a live %s", handle, kind_names[kind]);
    return NULL;
}

static void unlink_and_free(Object *object)
{
    LIST_REMOVE(object, others);
    tdelete(object, &by_handle, compare_handles);
    if (object->kind == DEVICE_MEMORY || object->kind == PINNED_MEMORY)
        allocation_dispose((Allocation *)object);
    if (object->kind == STREAM)
        stream_dispose((Stream *)object);
    free(object);
}

static void empty_context(Context *context)
{
    heap_clear(&context->heap);
    for (Object *object = LIST_FIRST(&objects), *next; object; object = next, steps++) {
        next = LIST_NEXT(object, others);
        if (object->context != context)
            continue;
        if (object != (Object *)context->legacy)
            complain(0, "leak: a %s outlived its context", kind_names[object->kind]);
        unlink_and_free(object);
    }
}

void object_destroy(Object *object)
{
    /* The driver keeps what queued work uses until that work is done. Waits only remember an event's state. */
    if (object->kind != EVENT)
        finish_everything();
    if (object->kind == CONTEXT)
        empty_context((Context *)object);
    unlink_and_free(object);
}

int object_release(Kind kind, const void *handle)
{
    Object *object = object_find(kind, handle);
    if (!object)
        return DRIVER_INVALID_HANDLE;
    object_destroy(object);
    return DRIVER_OK;
}

__attribute__((destructor)) static void report_leaks(void)
{
    int alive[PINNED_MEMORY + 1] = {0};
    for (const Object *object = LIST_FIRST(&objects); object; object = LIST_NEXT(object, others))
        alive[object->kind] += object->kind != STREAM || object != (Object *)object->context->legacy;
    for (int kind = 0; kind <= PINNED_MEMORY; kind++) {
        if (alive[kind])
            complain(0, "leak: %d of kind %s at exit", alive[kind], kind_names[kind]);
    }
}
