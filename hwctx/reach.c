#include "reach.h"

/* An attribute that this memory does not have keeps its value. */
static int ask(void *value, int attribute, CUdeviceptr address, void *log)
{
    const int status = driver.cuPointerGetAttribute(value, attribute, address);
    if (status == DRIVER_INVALID_VALUE || status == DRIVER_INVALID_CONTEXT || status == DRIVER_NOT_SUPPORTED)
        return 0;
    return driver_check(log, status, "cuPointerGetAttribute");
}

int gpu_reach(const AVBufferRef *device, CUdeviceptr address, void *log)
{
    unsigned type = 0;
    CUcontext owner = NULL;
    int status = ask(&type, POINTER_MEMORY_TYPE, address, log);
    if (status < 0 || (type == CU_MEMORYTYPE_DEVICE && (status = ask(&owner, POINTER_CONTEXT, address, log)) < 0))
        return status;
    if (!type)
        return REACH_UNKNOWN_MEMORY;
    /* Memory from a pool or a mapping has no context, and pinned or managed memory serves every one. */
    if (!owner || owner == gpu_device_context(device))
        return REACHABLE;
    unsigned managed = 0;
    if ((status = ask(&managed, POINTER_IS_MANAGED, address, log)) < 0)
        return status;
    return managed ? REACHABLE : REACH_OTHER_CONTEXT;
}
