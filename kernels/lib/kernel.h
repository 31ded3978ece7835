/* A kernel as the build embeds it. Each variant is a module of its own, so a job compiles only what it runs. */
#pragma once

typedef struct GpuKernel {
    const char *name;
    const char *ptx;
    const void *cubins; /* a fat binary, or NULL */
} GpuKernel;

/* Names a kernel that kernels/meson.build lists. */
#define GPU_KERNEL(name) gpu_kernel_##name
#define DECLARE_GPU_KERNEL(name) extern const GpuKernel GPU_KERNEL(name)
