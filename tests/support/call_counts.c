#include "call_counts.h"

#include "gpu.h"

static CallCounts counts;
static Driver real;

// clang-format off
#define COUNTED_CALLS(X)                                                                               \
    X(set_ups, cuMemAlloc, (CUdeviceptr *a, size_t b), (a, b))                                         \
    X(set_ups, cuMemAllocPitch, (CUdeviceptr *a, size_t *b, size_t c, size_t d, unsigned e), (a, b, c, d, e)) \
    X(set_ups, cuMemFree, (CUdeviceptr a), (a))                                                        \
    X(set_ups, cuMemHostAlloc, (void **a, size_t b, unsigned c), (a, b, c))                            \
    X(set_ups, cuModuleLoadData, (CUmodule *a, const void *b), (a, b))                                 \
    X(set_ups, cuEventCreate, (CUevent *a, unsigned b), (a, b))                                        \
    X(set_ups, cuStreamSynchronize, (CUstream a), (a))                                                 \
    X(waits, cuEventQuery, (CUevent a), (a))                                                           \
    X(waits, cuEventSynchronize, (CUevent a), (a))
// clang-format on

#define DEFINE_COUNTER(kind, name, parameters, arguments) \
    static int count_##name parameters                    \
    {                                                     \
        counts.kind++;                                    \
        return real.name arguments;                       \
    }
COUNTED_CALLS(DEFINE_COUNTER)

static void stop_counting(void *unused)
{
    (void)unused;
    driver = real;
}

CallCounts call_counts(void)
{
    CHECK_OK(driver_load(NULL));
    if (driver.cuEventQuery != count_cuEventQuery) {
        real = driver;
#define INSTALL_COUNTER(kind, name, parameters, arguments) driver.name = count_##name;
        COUNTED_CALLS(INSTALL_COUNTER)
        at_test_end(stop_counting, NULL);
    }
    CallCounts total = counts;
    if (is_emulated())
        total.set_ups += emulator_count("cuMemAlloc_v2") + emulator_count("cuMemFree_v2");
    return total;
}
