/* FFmpeg refuses a driver that lacks these symbols, although nothing that the emulator can run calls them. */
#include "emulator.h"

#define UNSUPPORTED(name)                                                           \
    EXPORT int name(void);                                                          \
    int name(void)                                                                  \
    {                                                                               \
        RETURN_CALL(NEEDS_NOTHING, complain(DRIVER_NOT_SUPPORTED, "not emulated")); \
    }

UNSUPPORTED(cuArray3DCreate_v2)
UNSUPPORTED(cuArray3DGetDescriptor_v2)
UNSUPPORTED(cuArrayCreate_v2)
UNSUPPORTED(cuArrayDestroy)
UNSUPPORTED(cuArrayGetPlane)
UNSUPPORTED(cuCtxGetStreamPriorityRange)
UNSUPPORTED(cuDevicePrimaryCtxReset)
UNSUPPORTED(cuGLGetDevices_v2)
UNSUPPORTED(cuGraphicsGLRegisterImage)
UNSUPPORTED(cuGraphicsMapResources)
UNSUPPORTED(cuGraphicsResourceGetMappedPointer_v2)
UNSUPPORTED(cuGraphicsSubResourceGetMappedArray)
UNSUPPORTED(cuGraphicsUnmapResources)
UNSUPPORTED(cuGraphicsUnregisterResource)
UNSUPPORTED(cuLaunchHostFunc)
UNSUPPORTED(cuLinkAddData)
UNSUPPORTED(cuLinkComplete)
UNSUPPORTED(cuLinkCreate)
UNSUPPORTED(cuLinkDestroy)
UNSUPPORTED(cuMemAllocAsync)
UNSUPPORTED(cuMemAllocManaged)
UNSUPPORTED(cuMemFreeAsync)
UNSUPPORTED(cuMemsetD16Async)
UNSUPPORTED(cuMemsetD2D16Async)
UNSUPPORTED(cuMemsetD2D32Async)
UNSUPPORTED(cuMemsetD2D8Async)
UNSUPPORTED(cuMemsetD32Async)
UNSUPPORTED(cuModuleGetGlobal)
UNSUPPORTED(cuStreamAddCallback)
UNSUPPORTED(cuTexObjectCreate)
UNSUPPORTED(cuTexObjectDestroy)

/* NVRTC asks a driver that is already loaded for its cache, and does without when refused. */
EXPORT int cuGetExportTable(const void **table, const void *identity);
int cuGetExportTable(const void **table, const void *identity)
{
    (void)identity;
    *table = NULL;
    return DRIVER_NOT_SUPPORTED;
}
