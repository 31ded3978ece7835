/* Where in a graph frames would be on the GPU, given the filters that move. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

typedef struct Node {
    AVFilterContext *context;
    bool passes;     /* it forwards frames unread, so it goes wherever its neighbours do */
    bool moves;      /* it is a twin, or is to be replaced by one */
    bool downloads;  /* that twin puts out software frames */
    bool only_takes; /* it takes CUDA frames that are there, but is no reason to make any */

    /* flow_trace() sets the rest. Neighbours are seen through filters that pass frames on. */
    bool gives_gpu;
    bool wants_gpu;                            /* of a filter that passes frames on: any consumer takes CUDA frames */
    bool feeds_gpu_work, feeds_nothing_else;   /* likewise */
    bool follows_cpu_filter, feeds_cpu_filter; /* likewise; sources and sinks do not count */
} Node;

typedef struct Flow {
    Node *nodes; /* each after those that feed it */
    int count;
    size_t held_limit;
} Flow;

/* The device is NULL if it is not known yet. Free `nodes` with av_free(). */
int flow_create(Flow *flow, const AVFilterGraph *graph, const AVBufferRef *device);

/* NULL for a filter that was added later. */
Node *flow_node(const Flow *flow, const AVFilterContext *context);

/* Call it after each change to `moves` or `only_takes`. */
void flow_trace(const Flow *flow);

/* What lies at either end of a link. */
bool link_comes_from_gpu(const Flow *flow, const AVFilterLink *link);
bool link_comes_from_cpu_filter(const Flow *flow, const AVFilterLink *link);
bool link_wants_gpu(const Flow *flow, const AVFilterLink *link);
bool link_feeds_gpu_work(const Flow *flow, const AVFilterLink *link);
bool link_feeds_cpu_filter(const Flow *flow, const AVFilterLink *link);

/* Whether an upload would hold this format as it is, so that any CUDA filter or encoder reads it rightly. */
bool is_plain_format(enum AVPixelFormat format);
