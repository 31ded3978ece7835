#include "driver_faults.h"

#include <stdatomic.h>
#include <stdio.h>

#include "gpu.h"

static Driver real;
static atomic_int calls_left = -1;
static atomic_bool has_failed;
static atomic_long objects;

/* X(objects that it makes, name, parameters, arguments) */
// clang-format off
#define REFUSED_CALLS(X)                                                                                  \
    X(1, cuStreamCreateWithPriority, (CUstream *a, unsigned b, int c), (a, b, c))                         \
    X(1, cuEventCreate, (CUevent *a, unsigned b), (a, b))                                                 \
    X(1, cuMemAlloc, (CUdeviceptr *a, size_t b), (a, b))                                                  \
    X(1, cuMemAllocPitch, (CUdeviceptr *a, size_t *b, size_t c, size_t d, unsigned e), (a, b, c, d, e))   \
    X(1, cuMemHostAlloc, (void **a, size_t b, unsigned c), (a, b, c))                                     \
    X(1, cuMemHostRegister, (void *a, size_t b, unsigned c), (a, b, c))                                   \
    X(0, cuStreamWaitEvent, (CUstream a, CUevent b, unsigned c), (a, b, c))                               \
    X(0, cuEventRecord, (CUevent a, CUstream b), (a, b))                                                  \
    X(0, cuMemsetD8Async, (CUdeviceptr a, unsigned char b, size_t c, CUstream d), (a, b, c, d))           \
    X(0, cuMemcpyHtoDAsync, (CUdeviceptr a, const void *b, size_t c, CUstream d), (a, b, c, d))           \
    X(0, cuMemcpyDtoHAsync, (void *a, CUdeviceptr b, size_t c, CUstream d), (a, b, c, d))                 \
    X(0, cuMemcpy2DAsync, (const CUDA_MEMCPY2D *a, CUstream b), (a, b))                                   \
    X(0, cuLaunchKernel, (CUfunction a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f,       \
      unsigned g, unsigned h, CUstream i, void **j, void **k), (a, b, c, d, e, f, g, h, i, j, k))

/* These do their work, and only then report a failure. */
#define FINISHED_CALLS(X)                       \
    X(-1, cuStreamDestroy, (CUstream a), (a))   \
    X(-1, cuEventDestroy, (CUevent a), (a))     \
    X(-1, cuMemFree, (CUdeviceptr a), (a))      \
    X(-1, cuMemFreeHost, (void *a), (a))        \
    X(-1, cuMemHostUnregister, (void *a), (a))  \
    X(0, cuStreamSynchronize, (CUstream a), (a)) \
    X(0, cuEventSynchronize, (CUevent a), (a))
// clang-format on

static bool fails_now(void)
{
    const bool fails = calls_left >= 0 && calls_left-- == 0;
    has_failed |= fails;
    return fails;
}

static int counted(int status, int made)
{
    objects += status == DRIVER_OK ? made : 0;
    return status;
}

#define DEFINE_REFUSED(made, name, parameters, arguments)                         \
    static int faulty_##name parameters                                           \
    {                                                                             \
        return fails_now() ? DRIVER_UNKNOWN : counted(real.name arguments, made); \
    }
REFUSED_CALLS(DEFINE_REFUSED)

#define DEFINE_FINISHED(made, name, parameters, arguments)     \
    static int faulty_##name parameters                        \
    {                                                          \
        const int status = counted(real.name arguments, made); \
        return fails_now() ? DRIVER_UNKNOWN : status;          \
    }
FINISHED_CALLS(DEFINE_FINISHED)

static void restore_driver(void *unused)
{
    (void)unused;
    driver = real;
}

static void install_faults(void)
{
    if (driver.cuLaunchKernel == faulty_cuLaunchKernel)
        return;
    real = driver;
#define INSTALL_FAULT(made, name, parameters, arguments) driver.name = faulty_##name;
    REFUSED_CALLS(INSTALL_FAULT)
    FINISHED_CALLS(INSTALL_FAULT)
    at_test_end(restore_driver, NULL);
}

void fail_driver_call(int n)
{
    if (is_emulated()) {
        char settings[32];
        snprintf(settings, sizeof(settings), "fail=%s:after=%d", n < 0 ? "" : "any", FFMAX(n, 0));
        emulator_configure(settings);
        return;
    }
    install_faults();
    calls_left = n;
    has_failed = false;
}

bool driver_call_failed(void)
{
    return is_emulated() ? emulator_count("injected") : has_failed;
}

long driver_objects(void)
{
    return is_emulated() ? emulator_count("objects") : objects;
}
