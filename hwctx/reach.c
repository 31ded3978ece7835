#include "reach.h"

Reach gpu_reach(const AVBufferRef *device, CUdeviceptr address)
{
    unsigned type = 0;
    if (driver.cuPointerGetAttribute(&type, POINTER_MEMORY_TYPE, address) == DRIVER_INVALID_VALUE)
        return REACH_UNKNOWN_MEMORY;
    /* Memory from a pool or a mapping has no context, and pinned or managed memory serves every one. */
    CUcontext owner = NULL;
    if (type != CU_MEMORYTYPE_DEVICE || driver.cuPointerGetAttribute(&owner, POINTER_CONTEXT, address) != DRIVER_OK ||
        !owner || owner == gpu_device_context(device))
        return REACHABLE;
    unsigned managed = 0;
    driver.cuPointerGetAttribute(&managed, POINTER_IS_MANAGED, address);
    return managed ? REACHABLE : REACH_OTHER_CONTEXT;
}
