#include "device.h"

#include <pthread.h>
#include <stdlib.h>

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
#include <libavutil/log.h>

#define MAX_DEVICES 64

static pthread_mutex_t defaults_lock = PTHREAD_MUTEX_INITIALIZER;
static AVBufferRef *defaults[MAX_DEVICES];

static const AVCUDADeviceContext *cuda_of(const AVBufferRef *device)
{
    return ((const AVHWDeviceContext *)device->data)->hwctx;
}

bool gpu_device_is_cuda(const AVBufferRef *device)
{
    return device && ((const AVHWDeviceContext *)device->data)->type == AV_HWDEVICE_TYPE_CUDA;
}

static void release_defaults(void)
{
    /* FFmpeg logs as it closes a device, and whatever the program's own callback uses may be gone by now. */
    av_log_set_callback(av_log_default_callback);
    pthread_mutex_lock(&defaults_lock);
    for (int i = 0; i < MAX_DEVICES; i++)
        av_buffer_unref(&defaults[i]);
    pthread_mutex_unlock(&defaults_lock);
}

static void destroy_context(AVHWDeviceContext *device)
{
    driver.cuCtxDestroy(((AVCUDADeviceContext *)device->hwctx)->cuda_ctx);
}

/* The context is like one of FFmpeg's, which would log errors of its own if it could not make it. */
static int create_default(int ordinal, GpuProblem *problem)
{
    CUdevice gpu = 0;
    CUcontext context;
    int result = driver.cuDeviceGet(&gpu, ordinal);
    if (result != DRIVER_OK || (result = driver.cuCtxCreate(&context, CU_CTX_SCHED_BLOCKING_SYNC, gpu)) != DRIVER_OK) {
        const char *cause = NULL;
        driver.cuGetErrorString(result, &cause);
        snprintf(problem->text, sizeof(problem->text),
                 "Cannot open GPU %d: %s. Check its free memory and compute mode with nvidia-smi.", ordinal,
                 cause ? cause : "no reason given");
        return result == DRIVER_OUT_OF_MEMORY ? AVERROR(ENOMEM) : AVERROR_EXTERNAL;
    }
    driver.cuCtxPopCurrent(&(CUcontext){0});

    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!device) {
        driver.cuCtxDestroy(context);
        return AVERROR(ENOMEM);
    }
    ((AVHWDeviceContext *)device->data)->free = destroy_context;
    ((AVCUDADeviceContext *)((AVHWDeviceContext *)device->data)->hwctx)->cuda_ctx = context;
    const int status = av_hwdevice_ctx_init(device);
    if (status < 0) {
        if (status != AVERROR(ENOMEM))
            snprintf(problem->text, sizeof(problem->text),
                     "The NVIDIA driver is too old for this FFmpeg. Update the driver.");
        av_buffer_unref(&device);
        return status == AVERROR(ENOMEM) ? status : AVERROR(ENODEV);
    }
    defaults[ordinal] = device;
    /* Registered after the driver has started, so it runs before the driver shuts down. */
    atexit(release_defaults);
    return 0;
}

int gpu_device_try_default(AVBufferRef **device, int ordinal, GpuProblem *problem)
{
    int count = 0;
    if (driver_problem()) {
        snprintf(problem->text, sizeof(problem->text), "%s", driver_problem());
        return AVERROR(ENODEV);
    }
    const int result = driver.cuDeviceGetCount(&count);
    if (result != DRIVER_OK) {
        driver_describe(problem->text, sizeof(problem->text), result, "cuDeviceGetCount");
        return AVERROR_EXTERNAL;
    }
    if (ordinal >= count || ordinal >= MAX_DEVICES) {
        snprintf(problem->text, sizeof(problem->text),
                 "There is no GPU %d: the driver shows %d, numbered from 0. See cuvf info.", ordinal, count);
        return AVERROR(ENODEV);
    }
    pthread_mutex_lock(&defaults_lock);
    const int status = defaults[ordinal] ? 0 : create_default(ordinal, problem);
    *device = defaults[ordinal];
    pthread_mutex_unlock(&defaults_lock);
    return status;
}

int gpu_device_default(AVBufferRef **device, int ordinal, void *log)
{
    GpuProblem problem = {"Out of memory."};
    const int status = gpu_device_try_default(device, ordinal, &problem);
    if (status < 0)
        av_log(log, AV_LOG_ERROR, "%s\n", problem.text);
    return status;
}

int gpu_device_ordinal(const AVBufferRef *device, void *log)
{
    CUdevice ordinal = 0;
    int status = driver_load(log);
    if (status < 0 || (status = gpu_device_enter(device, log)) < 0)
        return status;
    status = gpu_device_leave(DRIVER_CALL(log, cuCtxGetDevice, &ordinal), log);
    return status < 0 ? status : ordinal;
}

CUcontext gpu_device_context(const AVBufferRef *device)
{
    return cuda_of(device)->cuda_ctx;
}

CUstream gpu_device_stream(const AVBufferRef *device)
{
    return cuda_of(device)->stream;
}

int gpu_device_enter(const AVBufferRef *device, void *log)
{
    return DRIVER_CALL(log, cuCtxPushCurrent, gpu_device_context(device));
}

int gpu_device_leave(int status, void *log)
{
    CUcontext previous;
    const int popped = driver.cuCtxPopCurrent(&previous);
    return status < 0 || popped == DRIVER_OK ? status : driver_check(log, popped, "cuCtxPopCurrent");
}

bool gpu_device_enter_quietly(const AVBufferRef *device)
{
    return driver.cuCtxPushCurrent(gpu_device_context(device)) == DRIVER_OK;
}

void gpu_device_leave_quietly(bool entered)
{
    CUcontext previous;
    if (entered)
        driver.cuCtxPopCurrent(&previous);
}

static int current_attribute(int *value, int attribute, void *log)
{
    CUdevice device;
    const int status = DRIVER_CALL(log, cuCtxGetDevice, &device);
    return status < 0 ? status : DRIVER_CALL(log, cuDeviceGetAttribute, value, attribute, device);
}

int gpu_device_multiprocessors(int *count, void *log)
{
    return current_attribute(count, ATTRIBUTE_MULTIPROCESSORS, log);
}

int gpu_device_capability(void *log)
{
    int major = 0;
    int minor = 0;
    int status = current_attribute(&major, ATTRIBUTE_MAJOR, log);
    if (status >= 0)
        status = current_attribute(&minor, ATTRIBUTE_MINOR, log);
    return status < 0 ? status : major * 10 + minor;
}

void gpu_devices_print(FILE *out)
{
    if (driver_problem()) {
        fprintf(out, "driver: none. %s\n", driver_problem());
        return;
    }
    int version = 0;
    int count = 0;
    driver.cuDriverGetVersion(&version);
    driver.cuDeviceGetCount(&count);
    fprintf(out, "driver: CUDA %d.%d\n", version / 1000, version % 1000 / 10);
    for (int i = 0; i < count; i++) {
        CUdevice device = 0;
        char name[128] = "unknown";
        int major = 0;
        int minor = 0;
        size_t bytes = 0;
        driver.cuDeviceGet(&device, i);
        driver.cuDeviceGetName(name, sizeof(name), device);
        driver.cuDeviceGetAttribute(&major, ATTRIBUTE_MAJOR, device);
        driver.cuDeviceGetAttribute(&minor, ATTRIBUTE_MINOR, device);
        driver.cuDeviceTotalMem(&bytes, device);
        fprintf(out, "device %d: %s, sm_%d%d, %zu MiB\n", i, name, major, minor, bytes >> 20);
    }
}
