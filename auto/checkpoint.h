#pragma once

#include <libavfilter/avfilter.h>

/* The stock avfilter_graph_config(), with a call of `rewrite` once all links are configured. */
int configure_with_checkpoint(AVFilterGraph *graph, int (*rewrite)(AVFilterGraph *graph), void *log);
