/* avfilter_graph_config(): the moment at which --auto and the plugin edit a graph. */
#include "auto.h"
#include "plugin/descriptor.h"
#include "plugin/graph_outputs.h"
#include "plugin/numbers.h"
#include "plugin/rescue.h"
#include "plugin/stock.h"

static bool has_our_filters(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        if (our_filter(graph->filters[i]))
            return true;
    }
    return false;
}

INTERPOSED int avfilter_graph_config(AVFilterGraph *graphctx, void *log_ctx)
{
    AVFilterGraph *graph = graphctx;
    const bool is_auto = !stock_mismatch() && auto_is_on(graph);
    if (stock_mismatch() || (!is_auto && !has_our_filters(graph)))
        return stock()->avfilter_graph_config(graph, log_ctx);

    USE_DECIMAL_POINTS(NULL);
    int status = is_auto ? auto_prepare(graph) : 0;
    if (status < 0 || (status = graph_outputs_fit(graph)) < 0)
        return status;
    const bool has_cuda_output = status;

    status = is_auto ? auto_configure(graph, log_ctx) : stock()->avfilter_graph_config(graph, log_ctx);
    if (status >= 0) {
        graph_outputs_remember(graph);
        return rescue_deliver(graph);
    }
    if (status == AVERROR(ENOSYS) && has_cuda_output)
        av_log(log_ctx, AV_LOG_ERROR,
               "cuvf's filters put out CUDA frames: add hwdownload_cuvf before a CPU filter or encoder.\n");
    return status;
}
