#include "flow.h"

#include <libavutil/mem.h>

#include "borders.h"
#include "engine/held.h"
#include "engine/stored_format.h"
#include "hwctx/picture.h"
#include "nvdec.h"
#include "plugin/descriptor.h"
#include "plugin/stock.h"
#include "roles.h"

Node *flow_node(const Flow *flow, const AVFilterContext *context)
{
    for (int i = flow->count - 1; i >= 0; i--) {
        if (flow->nodes[i].context == context)
            return &flow->nodes[i];
    }
    return NULL;
}

/* A GPU has less memory than its host, so a long stretch of frames is better held there. */
static bool holds_too_much(const Flow *flow, const AVFilterContext *context)
{
    const AVFilterLink *link = context->inputs[0];
    const size_t bytes = FFMAX(picture_bytes(link->format, link->w, link->h), 1);
    return (uint64_t)frames_held_by(context) > flow->held_limit / bytes;
}

/* `seen` has room for every filter, and keeps a cycle from being followed for ever. */
static void add_node(Flow *flow, AVFilterContext *context, Flow *seen)
{
    if (flow_node(seen, context))
        return;
    seen->nodes[seen->count++].context = context;
    for (unsigned i = 0; i < context->nb_inputs; i++)
        add_node(flow, context->inputs[i]->src, seen);
    const Filter *filter = our_filter(context);
    flow->nodes[flow->count++] =
        (Node){context, .passes = passes_frames_on(context) && !holds_too_much(flow, context),
               .moves = filter && filter->as_stock,
               .downloads = filter && filter->type && filter->type->flags & FILTER_SOFTWARE_OUTPUT};
}

int flow_create(Flow *flow, const AVFilterGraph *graph, const AVBufferRef *device)
{
    *flow = (Flow){av_calloc(graph->nb_filters, 2 * sizeof(Node)), .held_limit = held_limit(device)};
    if (!flow->nodes)
        return AVERROR(ENOMEM);
    Flow seen = {flow->nodes + graph->nb_filters};
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        if (!graph->filters[i]->nb_outputs)
            add_node(flow, graph->filters[i], &seen);
    }
    return 0;
}

bool is_plain_format(enum AVPixelFormat format)
{
    return layout_of(format, &(Layout){0}) && without_implied_range(format) == format &&
           held_format(format) == stored_format(format);
}

/* Links that stock FFmpeg made for hardware frames stay as they are. */
static bool is_open(const AVFilterLink *link)
{
    return link->type == AVMEDIA_TYPE_VIDEO && layout_of(link->format, &(Layout){0});
}

static const Node *node_or_none(const Flow *flow, const AVFilterContext *context)
{
    static const Node none;
    const Node *node = flow_node(flow, context);
    return node ? node : &none;
}

bool link_comes_from_gpu(const Flow *flow, const AVFilterLink *link)
{
    return is_open(link) && node_or_none(flow, link->src)->gives_gpu;
}

bool link_feeds_gpu_work(const Flow *flow, const AVFilterLink *link)
{
    const Node *node = node_or_none(flow, link->dst);
    if (!is_open(link) || node->only_takes)
        return false;
    return node->passes ? node->feeds_gpu_work
                        : node->moves || (our_filter(link->dst) && is_plain_format(link->format));
}

bool link_wants_gpu(const Flow *flow, const AVFilterLink *link)
{
    const Node *node = node_or_none(flow, link->dst);
    return is_open(link) && (node->passes ? node->wants_gpu : node->only_takes || link_feeds_gpu_work(flow, link));
}

static bool is_cpu_filter(const Node *node)
{
    return node->context && node->context->nb_inputs && node->context->nb_outputs && !node->moves && !node->gives_gpu &&
           !our_filter(node->context);
}

bool link_comes_from_cpu_filter(const Flow *flow, const AVFilterLink *link)
{
    const Node *node = node_or_none(flow, link->src);
    return link->type == AVMEDIA_TYPE_VIDEO && (node->passes ? node->follows_cpu_filter : is_cpu_filter(node));
}

bool link_feeds_cpu_filter(const Flow *flow, const AVFilterLink *link)
{
    const Node *node = node_or_none(flow, link->dst);
    return link->type == AVMEDIA_TYPE_VIDEO && (node->passes ? node->feeds_cpu_filter : is_cpu_filter(node));
}

static void trace_consumers(const Flow *flow, Node *node)
{
    node->wants_gpu = node->feeds_gpu_work = node->feeds_cpu_filter = false;
    node->feeds_nothing_else = true;
    for (unsigned i = 0; node->passes && i < node->context->nb_outputs; i++) {
        const AVFilterLink *link = node->context->outputs[i];
        const Node *next = node_or_none(flow, link->dst);
        node->wants_gpu |= link_wants_gpu(flow, link);
        node->feeds_gpu_work |= link_feeds_gpu_work(flow, link);
        node->feeds_cpu_filter |= link_feeds_cpu_filter(flow, link);
        node->feeds_nothing_else &= link_feeds_gpu_work(flow, link) && (!next->passes || next->feeds_nothing_else);
    }
}

static void trace_producers(const Flow *flow, Node *node)
{
    const AVFilterContext *context = node->context;
    /* One upload before a split serves every branch. */
    bool is_fed = context->nb_outputs > 1 && is_stock_filter(context, "split") && node->feeds_nothing_else;
    node->follows_cpu_filter = false;
    for (unsigned i = 0; node->passes && i < context->nb_inputs; i++) {
        is_fed |= link_comes_from_gpu(flow, context->inputs[i]);
        node->follows_cpu_filter |= link_comes_from_cpu_filter(flow, context->inputs[i]);
    }
    node->gives_gpu = node->passes ? is_fed && node->wants_gpu
                                   : (node->moves && !node->downloads) || is_removable_download(context) ||
                                         nvdec_device_behind(context);
}

void flow_trace(const Flow *flow)
{
    for (int i = flow->count - 1; i >= 0; i--)
        trace_consumers(flow, &flow->nodes[i]);
    for (int i = 0; i < flow->count; i++)
        trace_producers(flow, &flow->nodes[i]);
}
