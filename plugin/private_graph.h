/* Graphs that cuvf makes for itself, and that the program never sees. */
#pragma once

#include <libavfilter/avfilter.h>

/* Of every stock filter that private_graph_add() makes. */
#define PRIVATE_NAME "cuvf"

/* Arguments for a `buffer` whose frames do not matter. */
#define ANY_SOURCE "video_size=1x1:pix_fmt=gray:time_base=1/1"

/* A graph without threads, or NULL. */
AVFilterGraph *private_graph(void);

/* Adds the stock filter `name`, to any graph. */
int private_graph_add(AVFilterGraph *graph, const char *name, const char *arguments, AVFilterContext **filter);

/* Links the filters, which end with NULL, one after another, and has stock FFmpeg configure their graph. */
int private_graph_chain(AVFilterContext *const *filters);
