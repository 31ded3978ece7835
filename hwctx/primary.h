/* FFmpeg devices on a GPU's primary context, which PyTorch and the CUDA runtime use. FFmpeg's own way to make one fails
 * once they have started, as it insists on its own flags. */
#pragma once

#include "device.h"

/* Each device has a non-blocking stream of its own. The context and its kernels last as long as the process. */
int gpu_primary_device_create(AVBufferRef **device, int ordinal, void *log);
