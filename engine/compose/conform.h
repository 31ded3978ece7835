/* Making one input like another. */
#pragma once

#include "engine/gpu_filter.h"

/* Whether R'G'B' signals mean the same in both. SDR transfers all count as one, as they do for stock filters. */
bool same_light(const Video *a, const Video *b);

/* Whether stored samples do, so that they can be copied from one to the other. Sizes may differ. */
bool same_samples(const Video *a, const Video *b);

/* Describes the pass that turns the visible part of `frame` into `video`. */
int pass_conforming(Pass *pass, const AVFrame *frame, const Video *video, const GpuFilter *gpu);
