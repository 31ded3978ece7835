/* Devices and contexts. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "emulator.h"

#define MAX_CONTEXT_DEPTH 32

EXPORT int cuCtxGetCurrent(CUcontext *context);
EXPORT int cuCtxSetCurrent(CUcontext context);
EXPORT int cuDevicePrimaryCtxRelease_v2(CUdevice device);
EXPORT int cuDeviceComputeCapability(int *major, int *minor, CUdevice device);

static _Thread_local Context *stack[MAX_CONTEXT_DEPTH];
static _Thread_local int depth;

static struct {
    Context *context;
    int users;
    unsigned flags;
} primaries[MAX_DEVICES];

Context *current_context(void)
{
    return depth ? stack[depth - 1] : NULL;
}

static int check_device(CUdevice device)
{
    return device >= 0 && device < settings.devices ? DRIVER_OK : DRIVER_INVALID_DEVICE;
}

static int give(int *place, int value, int status)
{
    *place = value;
    return status;
}

static atomic_int starting_threads;

/* The real driver hangs there. */
static void refuse_exit_while_starting(void)
{
    if (starting_threads)
        complain(0, "the process ends while the driver is starting");
}

int cuInit(unsigned flags)
{
    if (settings.start) {
        starting_threads++;
        atexit(refuse_exit_while_starting);
        usleep(settings.start * 1000);
        starting_threads--;
    }
    RETURN_CALL(NEEDS_NOTHING, flags ? DRIVER_INVALID_VALUE : settings.devices ? DRIVER_OK : DRIVER_NO_DEVICE);
}

int cuDriverGetVersion(int *version)
{
    RETURN_CALL(NEEDS_NOTHING, give(version, (int)settings.driver, DRIVER_OK));
}

int cuDeviceGetCount(int *count)
{
    RETURN_CALL(NEEDS_NOTHING, give(count, (int)settings.devices, DRIVER_OK));
}

int cuDeviceGet(CUdevice *device, int ordinal)
{
    RETURN_CALL(NEEDS_NOTHING, give(device, ordinal, check_device(ordinal)));
}

int cuDeviceGetName(char *name, int size, CUdevice device)
{
    snprintf(name, size, "cuvf emulator");
    RETURN_CALL(NEEDS_NOTHING, check_device(device));
}

static int attribute_value(int attribute)
{
    switch (attribute) {
    case ATTRIBUTE_TEXTURE_ALIGNMENT:
        return TEXTURE_ALIGNMENT;
    case ATTRIBUTE_MULTIPROCESSORS:
        return 2;
    case ATTRIBUTE_MAJOR:
        return 7;
    case ATTRIBUTE_MINOR:
        return 5;
    default:
        return 0;
    }
}

int cuDeviceGetAttribute(int *value, int attribute, CUdevice device)
{
    RETURN_CALL(NEEDS_NOTHING, give(value, attribute_value(attribute), check_device(device)));
}

int cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    *minor = attribute_value(ATTRIBUTE_MINOR);
    RETURN_CALL(NEEDS_NOTHING, give(major, attribute_value(ATTRIBUTE_MAJOR), check_device(device)));
}

static int total_memory(size_t *bytes, CUdevice device)
{
    *bytes = (size_t)settings.memory << 20;
    return check_device(device);
}

int cuDeviceTotalMem_v2(size_t *bytes, CUdevice device)
{
    RETURN_CALL(NEEDS_NOTHING, total_memory(bytes, device));
}

static Context *create(CUdevice device)
{
    Context *context = object_create(CONTEXT, sizeof(*context), NULL);
    context->device = device;
    context->heap.limit = DEFAULT_HEAP_BYTES;
    context->legacy = stream_create(context, false, 0);
    return context;
}

static int push(CUcontext handle)
{
    Context *context = object_find(CONTEXT, handle);
    if (!context)
        return DRIVER_INVALID_CONTEXT;
    if (depth == MAX_CONTEXT_DEPTH)
        return complain(DRIVER_INVALID_CONTEXT, "contexts are pushed and never popped");
    stack[depth++] = context;
    return DRIVER_OK;
}

static int pop(CUcontext *handle)
{
    if (!depth)
        return failure_injected() ? DRIVER_INVALID_CONTEXT : complain(DRIVER_INVALID_CONTEXT, "no context to pop");
    if (handle)
        *handle = (CUcontext)current_context();
    depth--;
    return DRIVER_OK;
}

static int destroy(CUcontext handle)
{
    if (current_context() == (Context *)handle)
        depth--;
    return object_release(CONTEXT, handle);
}

int cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    (void)flags;
    RETURN_CALL(NEEDS_NOTHING,
                check_device(device) ? DRIVER_INVALID_DEVICE : push(*context = (CUcontext)create(device)));
}

int cuCtxDestroy_v2(CUcontext context)
{
    RETURN_CALL(ALWAYS_WORKS, destroy(context));
}

int cuCtxPushCurrent_v2(CUcontext context)
{
    RETURN_CALL(NEEDS_NOTHING, push(context));
}

int cuCtxPopCurrent_v2(CUcontext *context)
{
    RETURN_CALL(ALWAYS_WORKS, pop(context));
}

int cuCtxGetCurrent(CUcontext *context)
{
    *context = (CUcontext)current_context();
    RETURN_CALL(NEEDS_NOTHING, DRIVER_OK);
}

/* It replaces the top of the stack. */
static int set_current(CUcontext handle)
{
    if (handle && !object_find(CONTEXT, handle))
        return DRIVER_INVALID_CONTEXT;
    depth -= depth > 0;
    return handle ? push(handle) : DRIVER_OK;
}

int cuCtxSetCurrent(CUcontext context)
{
    RETURN_CALL(NEEDS_NOTHING, set_current(context));
}

int cuCtxGetDevice(CUdevice *device)
{
    RETURN_CALL(NEEDS_CONTEXT, give(device, current_context()->device, DRIVER_OK));
}

static int retain_primary(CUcontext *context, CUdevice device)
{
    if (!primaries[device].users++)
        primaries[device].context = create(device);
    *context = (CUcontext)primaries[device].context;
    return DRIVER_OK;
}

static int release_primary(CUdevice device)
{
    if (!primaries[device].users)
        return complain(DRIVER_INVALID_CONTEXT, "the primary context is not retained");
    return --primaries[device].users ? DRIVER_OK : destroy((CUcontext)primaries[device].context);
}

static int primary_state(CUdevice device, unsigned *flags, int *active)
{
    *flags = primaries[device].flags;
    return give(active, primaries[device].users > 0, DRIVER_OK);
}

static int set_primary_flags(CUdevice device, unsigned flags)
{
    primaries[device].flags = flags;
    return DRIVER_OK;
}

int cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    RETURN_CALL(NEEDS_NOTHING, check_device(device) ? DRIVER_INVALID_DEVICE : retain_primary(context, device));
}

int cuDevicePrimaryCtxRelease(CUdevice device)
{
    RETURN_CALL(ALWAYS_WORKS, check_device(device) ? DRIVER_INVALID_DEVICE : release_primary(device));
}

int cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
    return cuDevicePrimaryCtxRelease(device);
}

int cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    RETURN_CALL(NEEDS_NOTHING, check_device(device) ? DRIVER_INVALID_DEVICE : primary_state(device, flags, active));
}

int cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    RETURN_CALL(NEEDS_NOTHING, check_device(device) ? DRIVER_INVALID_DEVICE : set_primary_flags(device, flags));
}
