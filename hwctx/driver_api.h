/* The part of the CUDA Driver API that cuvf uses, as one list. The driver table and the emulator are both made from it.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <ffnvcodec/dynlink_cuda.h>

/* What nv-codec-headers leaves out. The values are those of cuda.h. */
#define DRIVER_STATUSES(X)          \
    X(INVALID_VALUE, 1)             \
    X(OUT_OF_MEMORY, 2)             \
    X(NOT_INITIALIZED, 3)           \
    X(NO_DEVICE, 100)               \
    X(INVALID_DEVICE, 101)          \
    X(INVALID_IMAGE, 200)           \
    X(INVALID_CONTEXT, 201)         \
    X(NO_BINARY_FOR_GPU, 209)       \
    X(INVALID_PTX, 218)             \
    X(JIT_COMPILER_NOT_FOUND, 221)  \
    X(UNSUPPORTED_PTX_VERSION, 222) \
    X(INVALID_SOURCE, 300)          \
    X(INVALID_HANDLE, 400)          \
    X(NOT_FOUND, 500)               \
    X(NOT_READY, 600)               \
    X(ILLEGAL_ADDRESS, 700)         \
    X(LAUNCH_OUT_OF_RESOURCES, 701) \
    X(LAUNCH_TIMEOUT, 702)          \
    X(PRIMARY_CONTEXT_ACTIVE, 708)  \
    X(ASSERT, 710)                  \
    X(HARDWARE_STACK_ERROR, 714)    \
    X(MISALIGNED_ADDRESS, 716)      \
    X(LAUNCH_FAILED, 719)           \
    X(NOT_SUPPORTED, 801)           \
    X(SYSTEM_DRIVER_MISMATCH, 803)  \
    X(UNKNOWN, 999)

#define DRIVER_STATUS_CONSTANT(name, value) DRIVER_##name = (value),
enum { DRIVER_OK = 0, DRIVER_STATUSES(DRIVER_STATUS_CONSTANT) };

enum { FUNCTION_MAX_THREADS = 0, FUNCTION_REGISTERS = 4 };
enum { POINTER_CONTEXT = 1, POINTER_MEMORY_TYPE = 2, POINTER_IS_MANAGED = 8 };
enum { REGISTER_FOR_ALL_CONTEXTS = 1 };
enum { LIMIT_HEAP_SIZE = 2 };
enum { JIT_ERROR_LOG = 5, JIT_ERROR_LOG_SIZE = 6 };
enum { ATTRIBUTE_TEXTURE_ALIGNMENT = 14, ATTRIBUTE_MULTIPROCESSORS = 16, ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76 };

/* CUDA_MEMCPY3D_PEER */
typedef struct PeerCopySide {
    size_t x, y, z, level;
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    CUcontext context;
    size_t pitch, height;
} PeerCopySide;

typedef struct PeerCopy {
    PeerCopySide from, to;
    size_t row_bytes, rows, depth;
} PeerCopy;

/* X(name, version suffix of the symbol, parameters). Every call returns a status. */
#define DRIVER_CALLS(X)                                                                                                \
    X(cuInit, , (unsigned flags))                                                                                      \
    X(cuDriverGetVersion, , (int *version))                                                                            \
    X(cuGetErrorName, , (int status, const char **name))                                                               \
    X(cuGetErrorString, , (int status, const char **text))                                                             \
    X(cuDeviceGetCount, , (int *count))                                                                                \
    X(cuDeviceGet, , (CUdevice * device, int ordinal))                                                                 \
    X(cuDeviceGetName, , (char *name, int size, CUdevice device))                                                      \
    X(cuDeviceGetAttribute, , (int *value, int attribute, CUdevice device))                                            \
    X(cuDeviceTotalMem, _v2, (size_t * bytes, CUdevice device))                                                        \
    X(cuDevicePrimaryCtxRetain, , (CUcontext * context, CUdevice device))                                              \
    X(cuDevicePrimaryCtxRelease, , (CUdevice device))                                                                  \
    X(cuDevicePrimaryCtxGetState, , (CUdevice device, unsigned *flags, int *active))                                   \
    X(cuDevicePrimaryCtxSetFlags, , (CUdevice device, unsigned flags))                                                 \
    X(cuCtxCreate, _v2, (CUcontext * context, unsigned flags, CUdevice device))                                        \
    X(cuCtxDestroy, _v2, (CUcontext context))                                                                          \
    X(cuCtxPushCurrent, _v2, (CUcontext context))                                                                      \
    X(cuCtxPopCurrent, _v2, (CUcontext * context))                                                                     \
    X(cuCtxGetDevice, , (CUdevice * device))                                                                           \
    X(cuCtxSynchronize, , (void))                                                                                      \
    X(cuCtxGetLimit, , (size_t * value, int limit))                                                                    \
    X(cuCtxSetLimit, , (int limit, size_t value))                                                                      \
    X(cuStreamCreateWithPriority, , (CUstream * stream, unsigned flags, int priority))                                 \
    X(cuStreamGetPriority, , (CUstream stream, int *priority))                                                         \
    X(cuStreamDestroy, _v2, (CUstream stream))                                                                         \
    X(cuStreamSynchronize, , (CUstream stream))                                                                        \
    X(cuStreamWaitEvent, , (CUstream stream, CUevent event, unsigned flags))                                           \
    X(cuEventCreate, , (CUevent * event, unsigned flags))                                                              \
    X(cuEventDestroy, _v2, (CUevent event))                                                                            \
    X(cuEventRecord, , (CUevent event, CUstream stream))                                                               \
    X(cuEventQuery, , (CUevent event))                                                                                 \
    X(cuEventSynchronize, , (CUevent event))                                                                           \
    X(cuEventElapsedTime, , (float *milliseconds, CUevent start, CUevent end))                                         \
    X(cuMemGetInfo, _v2, (size_t * available, size_t * total))                                                         \
    X(cuMemAlloc, _v2, (CUdeviceptr * address, size_t bytes))                                                          \
    X(cuMemAllocPitch, _v2, (CUdeviceptr * address, size_t * pitch, size_t row_bytes, size_t rows, unsigned access))   \
    X(cuMemFree, _v2, (CUdeviceptr address))                                                                           \
    X(cuPointerGetAttribute, , (void *value, int attribute, CUdeviceptr address))                                      \
    X(cuMemHostAlloc, , (void **memory, size_t bytes, unsigned flags))                                                 \
    X(cuMemFreeHost, , (void *memory))                                                                                 \
    X(cuMemHostRegister, _v2, (void *memory, size_t bytes, unsigned flags))                                            \
    X(cuMemHostUnregister, , (void *memory))                                                                           \
    X(cuMemsetD8Async, , (CUdeviceptr address, unsigned char value, size_t bytes, CUstream stream))                    \
    X(cuMemcpyHtoDAsync, _v2, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream))                       \
    X(cuMemcpyDtoHAsync, _v2, (void *to, CUdeviceptr from, size_t bytes, CUstream stream))                             \
    X(cuMemcpy2DAsync, _v2, (const CUDA_MEMCPY2D *copy, CUstream stream))                                              \
    X(cuMemcpy3DPeerAsync, , (const PeerCopy *copy, CUstream stream))                                                  \
    X(cuModuleLoadData, , (CUmodule * module, const void *image))                                                      \
    X(cuModuleLoadDataEx, , (CUmodule * module, const void *image, unsigned count, const int *options, void **values)) \
    X(cuModuleGetGlobal, _v2, (CUdeviceptr * address, size_t * bytes, CUmodule module, const char *name))              \
    X(cuModuleUnload, , (CUmodule module))                                                                             \
    X(cuModuleGetFunction, , (CUfunction * function, CUmodule module, const char *name))                               \
    X(cuFuncGetAttribute, , (int *value, int attribute, CUfunction function))                                          \
    X(cuLaunchKernel, ,                                                                                                \
      (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,     \
       unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments, void **extra))

/* Those that came with CUDA 12.4 and 12.5. They are NULL in the table with an older driver, and the emulator has only
 * the first two. */
#define DRIVER_OPTIONAL_CALLS(X)                                                                 \
    X(cuFuncGetParamInfo, , (CUfunction function, size_t index, size_t * offset, size_t * size)) \
    X(cuCtxRecordEvent, , (CUcontext context, CUevent event))                                    \
    X(cuFuncGetName, , (const char **name, CUfunction function))                                 \
    X(cuModuleGetFunctionCount, , (unsigned *count, CUmodule module))                            \
    X(cuModuleEnumerateFunctions, , (CUfunction * functions, unsigned count, CUmodule module))
