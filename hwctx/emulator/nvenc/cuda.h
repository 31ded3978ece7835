/* The public driver calls that the encoder makes, from whichever libcuda.so.1 the program has. */
#pragma once

#include <stdbool.h>

#include "hwctx/driver_api.h"

/* X(name, version suffix of the symbol, parameters) */
#define ENCODER_CUDA_CALLS(X)                                                              \
    X(cuCtxPushCurrent, _v2, (CUcontext context))                                          \
    X(cuCtxPopCurrent, _v2, (CUcontext * context))                                         \
    X(cuCtxGetDevice, , (CUdevice * device))                                               \
    X(cuPointerGetAttribute, , (void *value, int attribute, CUdeviceptr address))          \
    X(cuMemGetAddressRange, _v2, (CUdeviceptr * base, size_t * size, CUdeviceptr address)) \
    X(cuMemHostAlloc, , (void **memory, size_t bytes, unsigned flags))                     \
    X(cuMemFreeHost, , (void *memory))                                                     \
    X(cuMemcpy2DAsync, _v2, (const CUDA_MEMCPY2D *copy, CUstream stream))                  \
    X(cuEventCreate, , (CUevent * event, unsigned flags))                                  \
    X(cuEventDestroy, _v2, (CUevent event))                                                \
    X(cuEventRecord, , (CUevent event, CUstream stream))                                   \
    X(cuEventSynchronize, , (CUevent event))

#define ENCODER_CUDA_MEMBER(name, suffix, parameters) int(*name) parameters;
typedef struct Cuda {
    ENCODER_CUDA_CALLS(ENCODER_CUDA_MEMBER)
} Cuda;
extern Cuda cuda;

/* Fills `cuda`. Any thread may call it. */
bool cuda_load(void);
