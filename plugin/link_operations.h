/* Link operations that libavfilter does not export. Each is done by lending the link, for one call, to a stock filter
 * in a private graph that never runs. */
#pragma once

#include "filter.h"
#include "layout.h"

struct LinkOperations {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink, *requester;
    AVFrame *spare_frame;          /* what sending has left of the last one */
    AVFilterLink requester_output; /* 60 KiB in older versions, which is too much to clear for each frame */
};

/* A stock filter whose request callback only forwards the request while it holds no frames, or NULL. */
const AVFilter *request_donor(void);

/* Whether links agree on what this option of the stock `format` lists. */
bool is_negotiated(const char *format_option);

int link_operations_create(LinkOperations **created);
void link_operations_free(LinkOperations **operations);

LinkInfo link_read(LinkOperations *operations, AVFilterLink *link);
int link_write(LinkOperations *operations, AVFilterLink *link, const LinkInfo *info);

/* Takes the frame, also on failure. */
int link_send(LinkOperations *operations, AVFilterLink *link, AVFrame *frame);

/* Lets the filters of `graph` do the work that they already have, without asking any for a frame. */
int graph_finish_work(AVFilterGraph *graph);

#define THE_OUTPUT (-1)

/* Offers formats on one input of `context`, or on THE_OUTPUT. The last two are the query callback's arguments. */
int link_offer(AVFilterContext *context, const FormatOffer *offer, int input, void *inputs, void *outputs);
