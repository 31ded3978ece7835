/* The GPU that --auto works on. */
#pragma once

#include <stdbool.h>

#include <libavutil/buffer.h>

/* Begins to start CUDA in the background, once. */
void auto_gpu_start(void);

/* `preferred`, or else the one that stock FFmpeg's filters and encoder would use; borrowed. If it is missing, too old
 * or has fewer bytes free, this gives NULL, and the first time a warning. */
AVBufferRef *auto_gpu(AVBufferRef *preferred, size_t bytes);

/* Whether NVENC would run on that GPU if it were given software frames. In doubt it says no. */
bool encoder_shares_gpu(const AVBufferRef *device);
