/* A kernel as the build embeds it. Each variant is a module of its own, so a job compiles only what it runs. */
#pragma once

typedef struct GpuKernel {
    const char *name;
    const char *ptx;    /* NULL if -Dkernels left it out */
    const void *cubins; /* a fat binary, or NULL */
} GpuKernel;

/* What they were compiled for, in words. */
extern const char gpu_kernel_targets[];

/* Names a kernel that kernels/meson.build lists. */
#define GPU_KERNEL(name) gpu_kernel_##name
#define DECLARE_GPU_KERNEL(name) extern const GpuKernel GPU_KERNEL(name)
