/* Pictures on their way back from the GPU. */
#pragma once

#include "memory.h"

/* Queues a copy into a software frame of the picture's format and size. Needs the context to be current. */
int gpu_download_copy(GpuStream *stream, AVFrame *to, const GpuPicture *from);
