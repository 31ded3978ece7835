#include "driver.h"

#include <pthread.h>
#include <stdio.h>

#include <libavutil/error.h>
#include <libavutil/hwcontext.h>
#include <libavutil/log.h>
#include <libavutil/macros.h>

/* The loader's own messages would come on top of our one line. */
#define FFNV_LOG_FUNC(log, ...) (void)(log)
#define FFNV_DEBUG_LOG_FUNC(log, ...) (void)(log)
#include <ffnvcodec/dynlink_loader.h>

#include "emulator/control.h"

Driver driver;

static CudaFunctions *loader; /* keeps the library open for the life of the process */
static char problem[256];

bool driver_status_is_fault(int status)
{
    return status == DRIVER_ILLEGAL_ADDRESS || status == DRIVER_LAUNCH_TIMEOUT || status == DRIVER_ASSERT ||
           (status >= DRIVER_HARDWARE_STACK_ERROR && status <= DRIVER_LAUNCH_FAILED);
}

static const char *remedy(int status)
{
    if (driver_status_is_fault(status))
        return "A kernel faulted and the CUDA context is lost: restart the process.";
    switch (status) {
    case DRIVER_OUT_OF_MEMORY:
        return "Free some GPU memory, or run fewer or smaller jobs at once.";
    case DRIVER_NO_DEVICE:
    case DRIVER_INVALID_DEVICE:
        return "Check nvidia-smi and CUDA_VISIBLE_DEVICES, or try cuvf --emulate.";
    case DRIVER_SYSTEM_DRIVER_MISMATCH:
        return "The driver's library and kernel module differ: reboot, or reinstall the driver.";
    case DRIVER_UNSUPPORTED_PTX_VERSION:
    case DRIVER_INVALID_PTX:
    case DRIVER_NO_BINARY_FOR_GPU:
        return "The driver or GPU is too old for these kernels: update the driver, or build cuvf with clang.";
    case DRIVER_JIT_COMPILER_NOT_FOUND:
        return "Install the driver's libnvidia-ptxjitcompiler, or build cuvf with a cubin for this GPU.";
    case DRIVER_LAUNCH_OUT_OF_RESOURCES:
        return "The block needs more registers than the GPU has: use fewer threads in a block.";
    default:
        return "If it happens again, report it with the output of cuvf info.";
    }
}

void driver_describe(char *line, size_t size, int status, const char *action)
{
    const char *name = NULL;
    const char *text = NULL;
    driver.cuGetErrorName(status, &name);
    driver.cuGetErrorString(status, &text);
    snprintf(line, size, "%s failed: %s (%s). %s", action, name ? name : "unnamed CUDA error",
             text ? text : "no description", remedy(status));
}

/* Every FFmpeg has the header and knows the name. One without the code only reports a lack of memory. */
static bool ffmpeg_has_cuda(void)
{
    enum AVHWDeviceType type = av_hwdevice_iterate_types(AV_HWDEVICE_TYPE_NONE);
    while (type != AV_HWDEVICE_TYPE_NONE && type != AV_HWDEVICE_TYPE_CUDA)
        type = av_hwdevice_iterate_types(type);
    return type == AV_HWDEVICE_TYPE_CUDA;
}

static void load_once(void)
{
#define DRIVER_SYMBOL(name, suffix, parameters) {#name #suffix, (void **)&driver.name},
    const struct {
        const char *name;
        void **slot;
    } symbols[] = {DRIVER_CALLS(DRIVER_SYMBOL)};

    if (!ffmpeg_has_cuda()) {
        snprintf(problem, sizeof(problem), "This FFmpeg was built without CUDA. Use one whose -hwaccels lists cuda.");
        return;
    }
    if (cuda_load_functions(&loader, NULL) < 0) {
        snprintf(problem, sizeof(problem),
                 "No usable NVIDIA driver: libcuda.so.1 is missing or too old. Install the driver (in a container, "
                 "pass --gpus), or try cuvf --emulate.");
        return;
    }
    for (size_t i = 0; i < FF_ARRAY_ELEMS(symbols); i++) {
        *symbols[i].slot = dlsym(loader->lib, symbols[i].name);
        if (!*symbols[i].slot) {
            snprintf(problem, sizeof(problem), "The NVIDIA driver lacks %s. Update the driver.", symbols[i].name);
            return;
        }
    }
#define DRIVER_OPTIONAL(name, suffix, parameters) *(void **)&driver.name = dlsym(loader->lib, #name #suffix);
    DRIVER_OPTIONAL_CALLS(DRIVER_OPTIONAL)
    driver.emulated = dlsym(loader->lib, EMULATOR_CONFIGURE);
    const int status = driver.cuInit(0);
    if (status != DRIVER_OK)
        driver_describe(problem, sizeof(problem), status, "Starting CUDA");
}

const char *driver_problem(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return problem[0] ? problem : NULL;
}

int driver_load(void *log)
{
    if (!driver_problem())
        return 0;
    av_log(log, AV_LOG_ERROR, "%s\n", problem);
    return AVERROR(ENODEV);
}

int driver_check(void *log, int status, const char *action)
{
    if (status == DRIVER_OK)
        return 0;
    char line[384];
    driver_describe(line, sizeof(line), status, action);
    av_log(log, AV_LOG_ERROR, "%s\n", line);
    return status == DRIVER_OUT_OF_MEMORY ? AVERROR(ENOMEM) : AVERROR_EXTERNAL;
}
