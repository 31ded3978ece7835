#include "rescue.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "descriptor.h"
#include "frames.h"
#include "link_operations.h"
#include "numbers.h"
#include "relink.h"
#include "stock.h"
#include "tool.h"
#include "written_options.h"

#define REQUESTS_FOR_A_FRAME 8 /* enough for a later filter that raises the frame rate */

/* A frame, a filter's carried state, or word of frames that could not be rescued. */
typedef struct Rescued {
    struct Rescued *next;
    char sink_name[64];
    AVFrame *frame;
    AVRational time_base;
    int lost;
    void *carried;
    size_t carried_size;
    char holder_name[64];
} Rescued;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Rescued *waiting;

static void free_rescued(Rescued **list)
{
    Rescued *first = *list;
    *list = first->next;
    av_frame_free(&first->frame);
    av_free(first->carried);
    av_free(first);
}

/* Nothing tells a rebuild from the job's end, after which no graph comes for the frames. */
static void free_undelivered(void)
{
    pthread_mutex_lock(&lock);
    while (waiting)
        free_rescued(&waiting);
    pthread_mutex_unlock(&lock);
}

/* This late, so that it runs before the driver's own handler. */
static void register_clean_up(void)
{
    atexit(free_undelivered);
}

static void keep(const AVFilterContext *sink, Rescued rescued)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_clean_up);
    av_strlcpy(rescued.sink_name, sink->name, sizeof(rescued.sink_name));
    pthread_mutex_lock(&lock);
    Rescued **end = &waiting;
    while (*end)
        end = &(*end)->next;
    if (!(*end = av_memdup(&rescued, sizeof(rescued)))) {
        av_frame_free(&rescued.frame);
        av_free(rescued.carried);
    }
    pthread_mutex_unlock(&lock);
}

static bool is_video_output(const AVFilterContext *context)
{
    return is_stock_filter(context, "buffersink") && is_tool_output(context) && context->inputs[0];
}

/* A stock filter may pass a frame on only when it is asked. A source in the graph could answer for ever, so the asking
 * has a limit. */
static void keep_outputs(const AVFilterGraph *graph, int64_t requests)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *sink = graph->filters[i];
        AVFrame *frame = NULL;
        for (int64_t n = 0; is_video_output(sink) && (frame = av_frame_alloc()); n++) {
            if (av_buffersink_get_frame_flags(sink, frame, n < requests ? 0 : AV_BUFFERSINK_FLAG_NO_REQUEST) < 0)
                break;
            keep(sink, (Rescued){.frame = frame, .time_base = av_buffersink_get_time_base(sink)});
        }
        av_frame_free(&frame);
    }
}

static bool can_rescue(const Filter *filter)
{
    return filter && filter->type && filter->type->ops->rescue;
}

/* Earlier filters go first, since their frames pass through later ones. */
static void rescue_from(AVFilterContext *context, const AVFilterContext *sink, bool *seen)
{
    if (seen[filter_slot(context)])
        return;
    seen[filter_slot(context)] = true;
    for (unsigned i = 0; i < context->nb_inputs; i++) {
        if (context->inputs[i])
            rescue_from(context->inputs[i]->src, sink, seen);
    }
    Filter *filter = our_filter(context);
    if (!can_rescue(filter))
        return;

    USE_DECIMAL_POINTS(filter->type);
    const int64_t sent_before = filter->frames_sent;
    Rescued left = {.lost = filter->type->ops->rescue(filter), .carried_size = filter->carried_size};
    av_strlcpy(left.holder_name, context->name ? context->name : filter->type->name, sizeof(left.holder_name));
    left.carried = av_memdup(filter->carried, filter->carried_size);
    if (left.lost || left.carried)
        keep(sink, left);
    if (filter->frames_sent > sent_before)
        keep_outputs(context->graph, (filter->frames_sent - sent_before) * REQUESTS_FOR_A_FRAME);
}

/* Only a change in frames from outside makes the tool rebuild a graph. */
static void rescue(AVFilterGraph *graph)
{
    bool has_input = false, has_output = false, has_ours = false;
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *context = graph->filters[i];
        has_input |= is_stock_filter(context, "buffer") || is_stock_filter(context, "abuffer");
        has_output |= is_video_output(context);
        has_ours |= can_rescue(our_filter(context));
    }
    if (!has_input || !has_output || !has_ours)
        return;
    /* The tool need not have emptied the graph: frames may be at its outputs, or on their way there. One that fails now
     * would have failed a moment later, and the rest are still worth keeping. */
    (void)graph_finish_work(graph);
    keep_outputs(graph, 0);
    bool *seen = av_calloc(graph->nb_filters, sizeof(*seen));
    for (unsigned i = 0; seen && i < graph->nb_filters; i++) {
        if (is_video_output(graph->filters[i]))
            rescue_from(graph->filters[i], graph->filters[i], seen);
    }
    av_free(seen);
}

INTERPOSED void avfilter_graph_free(AVFilterGraph **graph)
{
    if (*graph && !stock_mismatch() && running_in_tool())
        rescue(*graph);
    written_options_forget(*graph);
    stock()->avfilter_graph_free(graph);
}

static void deliver_state(const Rescued *rescued, AVFilterGraph *graph)
{
    AVFilterContext *context = avfilter_graph_get_filter(graph, rescued->holder_name);
    Filter *successor = context ? our_filter(context) : NULL;
    if (rescued->carried && successor && successor->carried_size == rescued->carried_size)
        memcpy(successor->carried, rescued->carried, rescued->carried_size);
    if (rescued->lost)
        av_log(NULL, AV_LOG_WARNING,
               "cuvf: %d frame%s that waited in %s for another input got lost as the graph was rebuilt.\n",
               rescued->lost, rescued->lost == 1 ? "" : "s", rescued->holder_name);
}

static int deliver(Rescued *rescued, AVFilterContext *sink)
{
    AVFrame *frame = rescued->frame;
    if (!frame) {
        deliver_state(rescued, sink->graph);
        return 0;
    }
    const AVRational time_base = av_buffersink_get_time_base(sink);
    frame_set_timing(
        frame, av_rescale_q_rnd(frame->pts, rescued->time_base, time_base, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX),
        av_rescale_q(frame_get_duration(frame), rescued->time_base, time_base));
    LinkOperations *operations;
    int status = link_operations_create(&operations);
    if (status >= 0) {
        rescued->frame = NULL;
        status = link_send(operations, sink->inputs[0], frame);
    }
    link_operations_free(&operations);
    return status;
}

int rescue_deliver(AVFilterGraph *graph)
{
    int status = 0;
    pthread_mutex_lock(&lock);
    for (Rescued **list = &waiting; status >= 0 && *list;) {
        AVFilterContext *sink = avfilter_graph_get_filter(graph, (*list)->sink_name);
        if (!sink || !is_video_output(sink)) {
            list = &(*list)->next;
            continue;
        }
        status = deliver(*list, sink);
        free_rescued(list);
    }
    pthread_mutex_unlock(&lock);
    return status;
}
