/* What can be learned about a link by looking along the graph. */
#pragma once

#include "filter.h"
#include "layout.h"

/* A stock crop of CUDA frames only marks them, and leaves its link at full size. Gives `info` the cropped size. */
int apply_upstream_crop(LinkOperations *link_operations, AVFilterLink *link, LinkInfo *info);

/* Whether the link carries CUDA frames that passed through one of our filters. */
bool carries_our_cuda_frames(const AVFilterLink *link);

/* The pixel format that a filter's option names, or AV_PIX_FMT_NONE. */
enum AVPixelFormat format_option(const AVFilterContext *context, const char *name);
