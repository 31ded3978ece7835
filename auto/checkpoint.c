/* libavfilter configures links from each sink in the order of its list. The checkpoint is a sink at the end of it. */
#include "checkpoint.h"

#include "plugin/private_graph.h"
#include "plugin/relink.h"
#include "plugin/stock.h"

typedef struct Checkpoint {
    int (*rewrite)(AVFilterGraph *graph);
} Checkpoint;

static int reach(AVFilterLink *link)
{
    /* With no inputs it is not counted among the sinks that the graph will run. */
    link->dst->nb_inputs = 0;
    return ((const Checkpoint *)link->dst->priv)->rewrite(link->dst->graph);
}

static const PrivatePad input = {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .configure = reach};
static const PrivateFilter checkpoint_filter = {
    .name = "cuvf_auto", .inputs = &input, .input_count = 1, .state_size = sizeof(Checkpoint)};

static void free_in_order(AVFilterContext *context)
{
    if (context)
        move_filter(context, context->graph->nb_filters - 1);
    avfilter_free(context);
}

int configure_with_checkpoint(AVFilterGraph *graph, int (*rewrite)(AVFilterGraph *graph), void *log)
{
    AVFilterContext *source = NULL;
    AVFilterContext *sink = NULL;
    int status = private_graph_add(graph, "buffer", ANY_SOURCE, &source);
    if (status >= 0 &&
        (status = avfilter_graph_create_filter(&sink, (const AVFilter *)&checkpoint_filter, "cuvf", NULL, NULL,
                                               graph)) >= 0 &&
        (status = avfilter_link(source, 0, sink, 0)) >= 0) {
        ((Checkpoint *)sink->priv)->rewrite = rewrite;
        status = stock()->avfilter_graph_config(graph, log);
        sink->nb_inputs = 1;
    }
    free_in_order(sink);
    free_in_order(source);
    return status;
}
