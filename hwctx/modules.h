/* The kernels loaded into a context. They load on first use and are shared by the context's streams. */
#pragma once

#include "driver.h"
#include "kernels/lib/kernel.h"

typedef struct GpuModules GpuModules;

typedef struct GpuFunction {
    CUfunction handle;
    int max_threads;
    int registers;
} GpuFunction;

/* Returns NULL when out of memory. */
GpuModules *gpu_modules_acquire(CUcontext context);

/* These two need the context to be current. */
int gpu_modules_find(GpuModules *modules, const GpuKernel *kernel, GpuFunction *function, void *log);
void gpu_modules_release(GpuModules **released);
