/* What stock filters do with CUDA frames. They are known by name: many accept such frames and then misread them. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

bool has_video_input(const AVFilterContext *context);

/* It forwards frames without reading their pixels, from any of its inputs to any of its outputs. */
bool passes_frames_on(const AVFilterContext *context);

/* The most frames that such a filter keeps, or INT64_MAX. */
int64_t frames_held_by(const AVFilterContext *context);

/* A stock filter that takes nothing but hardware frames. */
bool needs_cuda_frames(const AVFilterContext *context);

/* One of ours, or a stock filter that is made for CUDA frames. */
bool takes_cuda_frames(const AVFilterContext *context);
bool makes_cuda_frames(const AVFilterContext *context);

/* What the list of a `format` filter has. Any other filter has neither. */
enum { LISTS_CUDA = 1, LISTS_SOFTWARE = 2 };
unsigned listed_formats(const AVFilterContext *context);

/* Whether a `format` filter just before a sink lets CUDA frames through, as the tool's does for NVENC. */
bool sink_takes_cuda(const AVFilterContext *sink);
