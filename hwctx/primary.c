#include "primary.h"

#include <pthread.h>
#include <stdlib.h>

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
#include <libavutil/log.h>

#include "modules.h"

#define MAX_GPUS 64

typedef struct Primary {
    CUdevice gpu;
    CUcontext context;
    GpuModules *modules;
} Primary;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Primary primaries[MAX_GPUS];

static void release_primaries(void)
{
    for (Primary *primary = primaries; primary < primaries + MAX_GPUS; primary++) {
        if (!primary->context)
            continue;
        if (driver.cuCtxPushCurrent(primary->context) == DRIVER_OK) {
            gpu_modules_release(&primary->modules);
            gpu_device_leave_quietly(true);
        }
        driver.cuDevicePrimaryCtxRelease(primary->gpu);
        primary->context = NULL;
    }
}

static int retain(Primary *primary, int ordinal, void *log)
{
    unsigned flags;
    int active;
    int status = DRIVER_CALL(log, cuDeviceGet, &primary->gpu, ordinal);
    if (status < 0 || (status = DRIVER_CALL(log, cuDevicePrimaryCtxGetState, primary->gpu, &flags, &active)) < 0)
        return status;
    /* Waits then sleep, and FFmpeg can still open the context. Whoever started it earlier keeps their choice. */
    if (!active && !flags)
        driver.cuDevicePrimaryCtxSetFlags(primary->gpu, CU_CTX_SCHED_BLOCKING_SYNC);
    if ((status = DRIVER_CALL(log, cuDevicePrimaryCtxRetain, &primary->context, primary->gpu)) < 0) {
        primary->context = NULL;
        return status;
    }
    primary->modules = gpu_modules_acquire(primary->context);
    /* Registered after the driver has started, so it runs before the driver shuts down. */
    atexit(release_primaries);
    return 0;
}

static int primary_context(CUcontext *context, int ordinal, void *log)
{
    int count = 0;
    int status = driver_load(log);
    if (status < 0 || (status = DRIVER_CALL(log, cuDeviceGetCount, &count)) < 0)
        return status;
    if (ordinal < 0 || ordinal >= count || ordinal >= MAX_GPUS) {
        av_log(log, AV_LOG_ERROR, "There is no GPU %d: the driver shows %d, numbered from 0.\n", ordinal, count);
        return AVERROR(ENODEV);
    }
    pthread_mutex_lock(&lock);
    status = primaries[ordinal].context ? 0 : retain(&primaries[ordinal], ordinal, log);
    *context = primaries[ordinal].context;
    pthread_mutex_unlock(&lock);
    return status;
}

static void destroy_stream(AVHWDeviceContext *device)
{
    const AVCUDADeviceContext *cuda = device->hwctx;
    /* FFmpeg may have cleared its own copy of the context by now. */
    if (cuda->stream && driver.cuCtxPushCurrent(device->user_opaque) == DRIVER_OK) {
        driver.cuStreamDestroy(cuda->stream);
        gpu_device_leave_quietly(true);
    }
}

int gpu_primary_device_create(AVBufferRef **device, int ordinal, void *log)
{
    CUcontext context;
    int status = primary_context(&context, ordinal, log);
    if (status < 0)
        return status;
    if (!(*device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)))
        return AVERROR(ENOMEM);
    AVHWDeviceContext *created = (AVHWDeviceContext *)(*device)->data;
    AVCUDADeviceContext *cuda = created->hwctx;
    created->free = destroy_stream;
    created->user_opaque = cuda->cuda_ctx = context;
    if ((status = gpu_device_enter(*device, log)) >= 0)
        status = gpu_device_leave(
            DRIVER_CALL(log, cuStreamCreateWithPriority, &cuda->stream, CU_STREAM_NON_BLOCKING, 0), log);
    if (status >= 0 && (status = av_hwdevice_ctx_init(*device)) < 0)
        av_log(log, AV_LOG_ERROR, "The NVIDIA driver is too old for this FFmpeg. Update the driver.\n");
    if (status < 0)
        av_buffer_unref(device);
    return status;
}
