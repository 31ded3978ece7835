/* Two pictures that are combined sample by sample. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/view.h"
#include "kernels/compose/pairs.h"

/* The frame's visible part as `video`, in aligned planes. It may queue a conversion. */
int conformed_image(Converter *converter, GpuFilter *gpu, const AVFrame *frame, const Video *video, Image *image);

/* `second` may be NULL. */
PicturePair pair_of(const Image *first, const Image *second, const Image *target);

/* The component whose samples are in that lane. */
int lane_component(const Image *image, int plane, int lane);

/* Of the widest plane. */
int pair_row_bytes(const PicturePair *pair);

/* For a kernel that uses combine_pair(). */
GpuGrid pair_grid(const PicturePair *pair);
