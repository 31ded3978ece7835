#include "build_config.h"
#include "lib/kernel.h"

const char gpu_kernel_targets[] = CUVF_KERNEL_TARGETS;
