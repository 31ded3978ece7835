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

/* So do these, for a module that is not shared. They log nothing, and give the driver's own status. */
int gpu_module_load(CUmodule *module, const GpuKernel *kernel, bool *precompiled);
int gpu_function_of(GpuFunction *function, CUmodule module, const char *name);
