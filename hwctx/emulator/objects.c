/* The list of live handles, which lets a stale one be refused and a forgotten one be reported. */
#include <stdlib.h>

#include "emulator.h"

Object *objects;

static const char *const kind_names[] = {[CONTEXT] = "context",
                                         [STREAM] = "stream",
                                         [EVENT] = "event",
                                         [MODULE] = "module",
                                         [TEXTURE] = "texture",
                                         [DEVICE_MEMORY] = "device allocation",
                                         [PINNED_MEMORY] = "pinned allocation"};

void *object_create(Kind kind, size_t size, Context *context)
{
    Object *object = must_allocate(size);
    *object = (Object){.next = objects, .kind = kind, .context = context};
    objects = object;
    return object;
}

void *object_find(Kind kind, const void *handle)
{
    for (Object *object = objects; object; object = object->next) {
        if (object == handle && object->kind == kind)
            return object;
    }
    complain(0, "%p is not a live %s", handle, kind_names[kind]);
    return NULL;
}

static void unlink_and_free(Object *object)
{
    Object **place = &objects;
    while (*place && *place != object)
        place = &(*place)->next;
    *place = object->next;
    if (object->kind == DEVICE_MEMORY || object->kind == PINNED_MEMORY)
        allocation_dispose((Allocation *)object);
    free(object);
}

static Object *first_owned_by(const Context *context)
{
    Object *object = objects;
    while (object && object->context != context)
        object = object->next;
    return object;
}

void object_destroy(Object *object)
{
    /* The driver keeps what queued work uses until that work is done. Waits only remember an event's state. */
    if (object->kind != EVENT)
        finish_everything();
    if (object->kind == CONTEXT) {
        Context *context = (Context *)object;
        heap_clear(&context->heap);
        for (Object *owned; (owned = first_owned_by(context));) {
            if (owned != (Object *)context->legacy)
                complain(0, "leak: a %s outlived its context", kind_names[owned->kind]);
            unlink_and_free(owned);
        }
    }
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
    for (const Object *object = objects; object; object = object->next)
        alive[object->kind] += object->kind != STREAM || object != (Object *)object->context->legacy;
    for (int kind = 0; kind <= PINNED_MEMORY; kind++) {
        if (alive[kind])
            complain(0, "leak: %d of kind %s at exit", alive[kind], kind_names[kind]);
    }
}
