/* FFmpeg's CUDA devices: finding, creating and entering them. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include <libavutil/buffer.h>

#include "driver.h"

bool gpu_device_is_cuda(const AVBufferRef *device);

/* cuvf's own device for a GPU. It lasts as long as the process, so that an encoder outlives a rebuilt graph.
 * The reference is borrowed. */
int gpu_device_default(AVBufferRef **device, int ordinal, void *log);

typedef struct GpuProblem {
    char text[384];
} GpuProblem;

/* The same, but it logs nothing, and describes any failure other than a lack of host memory. */
int gpu_device_try_default(AVBufferRef **device, int ordinal, GpuProblem *problem);

/* The number of the GPU that a device is on, or an AVERROR. */
int gpu_device_ordinal(const AVBufferRef *device, void *log);

CUcontext gpu_device_context(const AVBufferRef *device);

/* The stream on which decoder, encoder and stock filters work. */
CUstream gpu_device_stream(const AVBufferRef *device);

/* Makes the context current. Only a success is followed by gpu_device_leave(), which returns the first error. */
int gpu_device_enter(const AVBufferRef *device, void *log);
int gpu_device_leave(int status, void *log);

/* The same for freeing and asking, which carry on and say nothing when the context is lost. */
bool gpu_device_enter_quietly(const AVBufferRef *device);
void gpu_device_leave_quietly(bool entered);

/* Of the current context's GPU. */
int gpu_device_multiprocessors(int *count, void *log);
int gpu_device_capability(void *log); /* such as 75 for 7.5, or an AVERROR */
#define FIRST_WITH_TENSOR_CORES 75

/* Lists the driver and its GPUs. */
void gpu_devices_print(FILE *out);
