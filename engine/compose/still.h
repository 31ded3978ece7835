/* A software picture that may come again and again, as logos and subtitles do: it is uploaded once, and from its
 * second showing on it is cut down to the part that is not transparent. */
#pragma once

#include "engine/gpu_filter.h"

/* Starts zeroed. */
typedef struct Still {
    AVFrame *source; /* the reference keeps its picture from changing */
    AVFrame *uploaded;
    Rect shown; /* what the crop fields of `uploaded` leave of the source's visible part; may be empty */
    bool trimmed;
} Still;

/* Premultiplied pixels can shine although they are transparent, so those are never cut. */
int still_update(Still *still, GpuFilter *gpu, int input, const AVFrame *frame, bool premultiplied);

void still_free(Still *still);
