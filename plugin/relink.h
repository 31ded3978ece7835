/* Puts a filter into a graph that is already linked. */
#pragma once

#include "descriptor.h"

/* Creates and initialises one of our filters. */
int create_our_filter(AVFilterGraph *graph, const Descriptor *descriptor, const char *name, const char *arguments,
                      AVFilterContext **created);

/* Moves every link of `old` to `replacement`, and frees `old`. Their pads must match. */
void replace_filter(AVFilterContext *old, AVFilterContext *replacement);

/* Puts the graph's newest filter into the link. The new link after it starts with what has been negotiated. */
int insert_filter(AVFilterLink *link, AVFilterContext *inserted);

/* The same for a graph that is configured. The link goes on from the filter, since its consumer has taken it in, and
 * a new one like it leads there. */
int insert_filter_before(LinkOperations *operations, AVFilterLink *link, AVFilterContext *inserted);

/* Frees a filter with one input and one output, and joins its neighbours with one of its two links. */
typedef enum KeptLink { KEEP_INPUT_LINK, KEEP_OUTPUT_LINK } KeptLink;
void remove_filter(AVFilterContext *context, KeptLink kept);

/* A filter's place in the graph's list, and a way to give it another. The others keep their order. */
unsigned filter_slot(const AVFilterContext *context);
void move_filter(AVFilterContext *context, unsigned slot);
