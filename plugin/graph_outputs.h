/* Fits a graph's CUDA outputs to what the ffmpeg tool asks of them, just before the graph is configured.
 *
 * The tool appends a software scale for -s and after a rebuild, and a `format` for -colorspace and -color_range.
 * Neither can convert CUDA frames, so a scale_cuvf does. It also holds a rebuilt graph to the size and format that the
 * encoder was opened with, which FFmpeg does not do for the layout of CUDA frames, nor 9.0 for their size.
 */
#pragma once

#include <libavfilter/avfilter.h>

/* Returns 1 if our filters give any output CUDA frames, 0 if not, or an AVERROR. */
int graph_outputs_fit(AVFilterGraph *graph);

/* The format of the CUDA frames that an earlier graph gave this sink, or AV_PIX_FMT_NONE. */
enum AVPixelFormat graph_output_first_format(const AVFilterContext *sink);

/* Once the graph is configured: notes each output's size and format, for the graphs that may replace this one. */
void graph_outputs_remember(const AVFilterGraph *graph);

/* Remembers one sink ahead of the rest, whose CUDA frames stand for a software format that they need not have. */
void graph_output_remember(AVFilterContext *sink, enum AVPixelFormat stock_format);
