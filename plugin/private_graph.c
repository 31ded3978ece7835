#include "private_graph.h"

#include "stock.h"

AVFilterGraph *private_graph(void)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    if (graph) {
        graph->thread_type = 0;
        graph->nb_threads = 1;
    }
    return graph;
}

int private_graph_add(AVFilterGraph *graph, const char *name, const char *arguments, AVFilterContext **filter)
{
    return avfilter_graph_create_filter(filter, stock()->avfilter_get_by_name(name), PRIVATE_NAME, arguments, NULL,
                                        graph);
}

int private_graph_chain(AVFilterContext *const *filters)
{
    int status = 0;
    for (int i = 1; status >= 0 && filters[i]; i++)
        status = avfilter_link(filters[i - 1], 0, filters[i], 0);
    return status < 0 ? status : stock()->avfilter_graph_config(filters[0]->graph, NULL);
}
