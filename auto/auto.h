/* cuvf --auto: moves a graph's stock filters to the GPU.
 *
 * Before negotiation, borders.c makes the graph one that stock FFmpeg can negotiate. checkpoint.c stops libavfilter
 * just after that, when every link has the format that stock would give it, and plan.c then swaps twins in.
 */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

/* Whether --auto was asked for and there is a GPU for it. It warns, once, if there is none. */
bool auto_is_on(const AVFilterGraph *graph);

/* These two take the place of the stock avfilter_graph_config(). */
int auto_prepare(AVFilterGraph *graph);
int auto_configure(AVFilterGraph *graph, void *log);
