/* Shows features each pair of frames in one format: that of the first distorted frame, as YUV of at most 12 bits. */
#pragma once

#include "engine/view.h"
#include "feature.h"

/* Starts zeroed. */
typedef struct PairView {
    Video video; /* with no width before the first pair */
    Converter converters[2];
} PairView;

/* It may queue conversions. */
int pair_view_show(PairView *view, GpuStream *stream, const AVFrame *distorted, const AVFrame *reference,
                   PicturePair *pair);

void pair_view_free(PairView *view, GpuStream *stream);
