#include "relink.h"

#include <libavutil/common.h>

#include "link_operations.h"
#include "numbers.h"

int create_our_filter(AVFilterGraph *graph, const Descriptor *descriptor, const char *name, const char *arguments,
                      AVFilterContext **created)
{
    USE_DECIMAL_POINTS(descriptor->type);
    return avfilter_graph_create_filter(created, descriptor_filter(descriptor), name, arguments, NULL, graph);
}

/* Freeing a filter moves the graph's last one into its slot, so a newest replacement keeps the order of negotiation. */
void replace_filter(AVFilterContext *old, AVFilterContext *replacement)
{
    for (int i = 0; i < (int)replacement->nb_inputs; i++) {
        AVFilterLink *link = replacement->inputs[i] = old->inputs[i];
        old->inputs[i] = NULL;
        if (link) {
            link->dst = replacement;
            link->dstpad = pad_at(replacement->input_pads, i);
        }
    }
    for (int i = 0; i < (int)replacement->nb_outputs; i++) {
        AVFilterLink *link = replacement->outputs[i] = old->outputs[i];
        old->outputs[i] = NULL;
        if (link) {
            link->src = replacement;
            link->srcpad = pad_at(replacement->output_pads, i);
        }
    }
    avfilter_free(old);
}

unsigned filter_slot(const AVFilterContext *context)
{
    unsigned slot = 0;
    while (context->graph->filters[slot] != context)
        slot++;
    return slot;
}

void move_filter(AVFilterContext *context, unsigned slot)
{
    AVFilterContext **list = context->graph->filters;
    for (unsigned at = filter_slot(context); at != slot;) {
        const unsigned next = at < slot ? at + 1 : at - 1;
        FFSWAP(AVFilterContext *, list[at], list[next]);
        at = next;
    }
}

static void copy_negotiated(AVFilterLink *to, const AVFilterLink *from)
{
    to->format = from->format;
#if HAS_LINK_COLOUR
    to->colorspace = from->colorspace;
    to->color_range = from->color_range;
#endif
#if HAS_LINK_ALPHA_MODE
    if (links_have_alpha_mode())
        to->alpha_mode = from->alpha_mode;
#endif
}

int insert_filter_before(LinkOperations *operations, AVFilterLink *link, AVFilterContext *inserted)
{
    AVFilterContext *producer = link->src;
    const int pad = pad_index(producer->output_pads, link->srcpad);
    producer->outputs[pad] = NULL;
    const int status = avfilter_link(producer, pad, inserted, 0);
    if (status < 0) {
        producer->outputs[pad] = link;
        return status;
    }
    inserted->outputs[0] = link;
    link->src = inserted;
    link->srcpad = inserted->output_pads;
    const LinkInfo info = link_read(operations, link);
    copy_negotiated(inserted->inputs[0], link);
    return link_write(operations, inserted->inputs[0], &info);
}

int insert_filter(AVFilterLink *link, AVFilterContext *inserted)
{
    const AVFilterContext *consumer = link->dst;
    const int status = avfilter_insert_filter(link, inserted, 0, 0);
    if (status < 0)
        return status;

    copy_negotiated(inserted->outputs[0], link);
    if (our_filter(inserted))
        our_filter(inserted)->is_inserted = true;
    /* Colour is negotiated in the order of this list, so the filter has to come before its consumer. */
    move_filter(inserted, filter_slot(consumer));
    return 0;
}

void bypass_filter(AVFilterContext *context, int pad, KeptLink kept)
{
    AVFilterLink *input = context->inputs[pad];
    AVFilterLink *output = context->outputs[pad];
    if (kept == KEEP_INPUT_LINK) {
        output->dst->inputs[pad_index(output->dst->input_pads, output->dstpad)] = input;
        input->dst = output->dst;
        input->dstpad = output->dstpad;
        output->dst = NULL;
        context->inputs[pad] = NULL;
    } else {
        input->src->outputs[pad_index(input->src->output_pads, input->srcpad)] = output;
        output->src = input->src;
        output->srcpad = input->srcpad;
        input->src = NULL;
        context->outputs[pad] = NULL;
    }
}

void remove_filter(AVFilterContext *context, KeptLink kept)
{
    bypass_filter(context, 0, kept);
    move_filter(context, context->graph->nb_filters - 1);
    avfilter_free(context);
}
