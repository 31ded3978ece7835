#include "relink.h"

#include <string.h>

int create_our_filter(AVFilterGraph *graph, const Descriptor *descriptor, const char *name, const char *arguments,
                      AVFilterContext **created)
{
    return avfilter_graph_create_filter(created, descriptor_filter(descriptor), name, arguments, NULL, graph);
}

/* Freeing a filter moves the graph's last one into its slot, so the order of negotiation is kept. */
void replace_filter(AVFilterContext *old, AVFilterContext *replacement)
{
    for (int i = 0; i < (int)old->nb_inputs; i++) {
        AVFilterLink *link = replacement->inputs[i] = old->inputs[i];
        old->inputs[i] = NULL;
        if (link) {
            link->dst = replacement;
            link->dstpad = pad_at(replacement->input_pads, i);
        }
    }
    AVFilterLink *link = replacement->outputs[0] = old->outputs[0];
    old->outputs[0] = NULL;
    if (link) {
        link->src = replacement;
        link->srcpad = replacement->output_pads;
    }
    avfilter_free(old);
}

int insert_filter(AVFilterLink *link, AVFilterContext *inserted)
{
    const AVFilterContext *consumer = link->dst;
    const int status = avfilter_insert_filter(link, inserted, 0, 0);
    if (status < 0)
        return status;

    /* Colour is negotiated in the order of this list, so the filter has to come before its consumer. */
    AVFilterGraph *graph = inserted->graph;
    unsigned slot = 0;
    while (graph->filters[slot] != consumer)
        slot++;
    memmove(graph->filters + slot + 1, graph->filters + slot,
            (graph->nb_filters - 1 - slot) * sizeof(AVFilterContext *));
    graph->filters[slot] = inserted;
    return 0;
}
