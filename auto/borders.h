#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

/* Before negotiation: puts a download wherever CUDA frames would meet a CPU filter or encoder, and an upload where
 * software frames would meet a stock CUDA filter or an encoder that is already open for CUDA frames. */
int borders_add(AVFilterGraph *graph);

/* One of those downloads, or a stock one: either can go where twins follow. */
bool is_removable_download(const AVFilterContext *context);

bool is_inserted_upload(const AVFilterContext *context);

/* Whether it is a sink that throws away what a measurement of ours sends, and so needs no download. */
bool discards_measured_frames(const AVFilterContext *sink);
