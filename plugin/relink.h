/* Puts a filter into a graph that is already linked. */
#pragma once

#include "descriptor.h"

/* Creates and initialises one of our filters. */
int create_our_filter(AVFilterGraph *graph, const Descriptor *descriptor, const char *name, const char *arguments,
                      AVFilterContext **created);

/* Gives each pad of `replacement` the link of that of `old`, and frees `old` with any others. */
void replace_filter(AVFilterContext *old, AVFilterContext *replacement);

/* Puts the graph's newest filter into the link. The new link after it starts with what has been negotiated. */
int insert_filter(AVFilterLink *link, AVFilterContext *inserted);

/* The same for a graph that is configured. The link goes on from the filter, since its consumer has taken it in, and
 * a new one like it leads there. */
int insert_filter_before(LinkOperations *operations, AVFilterLink *link, AVFilterContext *inserted);

/* Joins the neighbours at the input and the output of this number, with one of the two links. The other is freed with
 * the filter. */
typedef enum KeptLink { KEEP_INPUT_LINK, KEEP_OUTPUT_LINK } KeptLink;
void bypass_filter(AVFilterContext *context, int pad, KeptLink kept);

/* The same for a filter with one of each, which is freed. */
void remove_filter(AVFilterContext *context, KeptLink kept);

/* A filter's place in the graph's list, and a way to give it another. The others keep their order. */
unsigned filter_slot(const AVFilterContext *context);
void move_filter(AVFilterContext *context, unsigned slot);
