/* The limit on GPU memory for frames that are kept rather than worked on. */
#pragma once

#include "turn.h"

/* $CUVF_HELD_MIB, or else an eighth of the GPU's memory and at most 2 GiB. Without a device it is 2 GiB. */
size_t held_limit(const AVBufferRef *device);

/* From configure on: refuses to keep `count` such pictures past the limit, so a twin stays on the CPU. */
int check_held_frames(const GpuFilter *gpu, int64_t count, const Video *video);
