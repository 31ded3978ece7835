/* Puts a filter into a graph that is already linked. */
#pragma once

#include "descriptor.h"

/* Creates and initialises one of our filters. */
int create_our_filter(AVFilterGraph *graph, const Descriptor *descriptor, const char *name, const char *arguments,
                      AVFilterContext **created);

/* Moves every link of `old` to `replacement`, the graph's newest filter, and frees `old`. Their pads must match. */
void replace_filter(AVFilterContext *old, AVFilterContext *replacement);

/* Puts the graph's newest filter into the link. */
int insert_filter(AVFilterLink *link, AVFilterContext *inserted);
