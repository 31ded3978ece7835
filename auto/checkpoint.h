#pragma once

#include <libavfilter/avfilter.h>

/* The stock avfilter_graph_config(), with a call of `rewrite` once formats are negotiated and before any link is
 * configured. It may replace, add and remove filters, as long as it gives each new link a format. */
int configure_with_checkpoint(AVFilterGraph *graph, int (*rewrite)(AVFilterGraph *graph), void *log);
