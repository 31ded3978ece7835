/* Builds a kernel for the host, since Meson gives .cu files to nvcc. */
#include KERNEL_SOURCE
