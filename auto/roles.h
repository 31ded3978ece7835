/* What stock filters do with CUDA frames. They are known by name: many accept such frames and then misread them. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

/* The name of a `format` filter that lists software formats after cuda. */
#define MIXED_FORMAT_NAME "format_cuda_or_software"

bool has_video_input(const AVFilterContext *context);

/* It forwards frames without reading their pixels. */
bool passes_frames_on(const AVFilterContext *context);

/* A program may hold pointers to the filters that it made by hand, so those must not be freed. */
bool may_be_replaced(const AVFilterContext *context);

/* A stock filter that takes nothing but hardware frames. */
bool needs_cuda_frames(const AVFilterContext *context);

/* One of ours, or a stock filter that is made for CUDA frames. */
bool takes_cuda_frames(const AVFilterContext *context);
bool makes_cuda_frames(const AVFilterContext *context);

/* A `format` filter that lets CUDA frames through, as the one before NVENC does. */
bool is_cuda_format_filter(const AVFilterContext *context);

/* The first entry of a `format` filter's list, or AV_PIX_FMT_NONE. */
enum AVPixelFormat first_listed_format(const AVFilterContext *context);
