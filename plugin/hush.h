/* Keeps a filter quiet while it is on trial, or is freed without having run. */
#pragma once

#include <libavfilter/avfilter.h>

typedef struct Hush {
    AVClass class;
    const AVClass *usual;
    int extra_frames;
} Hush;

/* Until end_hush(), its errors are shown only at -v verbose, and the rest of its messages at still higher levels. */
void hush(AVFilterContext *context, Hush *kept);
void end_hush(AVFilterContext *context, const Hush *kept);

/* Frees a filter that never ran, which might otherwise print totals of zero. With a `replacement`, that takes its
 * links. */
void discard_filter(AVFilterContext *context, AVFilterContext *replacement);
