#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

/* Before negotiation: puts a download wherever CUDA frames would meet a CPU filter or encoder, and an upload where
 * software frames would meet a stock CUDA filter or an encoder that is already open for CUDA frames. */
int borders_add(AVFilterGraph *graph);

/* Inserts hwdownload_cuvf or hwupload_cuvf. The link then ends there, and a new one of its format goes on. */
int insert_download(AVFilterLink *link, enum AVPixelFormat format);
int insert_upload(AVFilterLink *link);

/* The same download, but not one that is_inserted_download() knows. */
int insert_lasting_download(AVFilterLink *link, enum AVPixelFormat format);

bool is_inserted_download(const AVFilterContext *context);
