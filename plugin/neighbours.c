#include "neighbours.h"

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "descriptor.h"
#include "hwctx/picture.h"
#include "link_operations.h"
#include "private_graph.h"
#include "stock.h"

static AVFilterLink *link_before(const AVFilterLink *link)
{
    return link->src->nb_inputs ? link->src->inputs[0] : NULL;
}

/* Every walk stops after as many steps as the graph has filters, since a graph may have a cycle. */
static unsigned walk_limit(const AVFilterLink *link)
{
    return link->src->graph->nb_filters;
}

/* Its size is private, so the same crop is configured again on software frames, which it rounds alike. */
static int measure_crop(const AVFilterContext *original, LinkInfo *info)
{
    const AVFilterLink *input = original->inputs[0];
    char arguments[128];
    snprintf(arguments, sizeof(arguments), "video_size=%dx%d:pix_fmt=yuv420p:time_base=1/1:pixel_aspect=%d/%d",
             input->w, input->h, input->sample_aspect_ratio.num, input->sample_aspect_ratio.den);

    AVFilterContext *source;
    AVFilterContext *sink;
    AVFilterGraph *graph = private_graph();
    AVFilterContext *crop = graph ? avfilter_graph_alloc_filter(graph, original->filter, "cuvf") : NULL;
    int status = crop ? av_opt_copy(crop->priv, original->priv) : AVERROR(ENOMEM);
    if (status >= 0 && (status = avfilter_init_dict(crop, NULL)) >= 0 &&
        (status = private_graph_add(graph, "buffer", arguments, &source)) >= 0 &&
        (status = private_graph_add(graph, "buffersink", NULL, &sink)) >= 0 &&
        (status = private_graph_chain((AVFilterContext *[]){source, crop, sink, NULL})) >= 0) {
        info->width = sink->inputs[0]->w;
        info->height = sink->inputs[0]->h;
    }
    avfilter_graph_free(&graph);
    return status;
}

int apply_upstream_crop(LinkOperations *link_operations, AVFilterLink *link, LinkInfo *info)
{
    for (unsigned steps = walk_limit(link); info->frames && link && steps; link = link_before(link), steps--) {
        const AVBufferRef *frames = link_read(link_operations, link).frames;
        if (!frames || frames->data != info->frames->data || our_filter(link->src))
            break;
        if (is_stock_filter(link->src, "crop"))
            return measure_crop(link->src, info);
    }
    return 0;
}

bool carries_our_cuda_frames(const AVFilterLink *link)
{
    for (unsigned steps = link ? walk_limit(link) : 0; link && steps; link = link_before(link), steps--) {
        const Filter *filter = our_filter(link->src);
        if (filter)
            return filter->type && !(filter->type->flags & FILTER_SOFTWARE_OUTPUT);
        if (is_stock_filter(link->src, "hwdownload") || is_stock_filter(link->src, "hwmap"))
            break;
    }
    return false;
}

/* A source keeps its frames context private until it configures a link, so it is given a spare one. */
static enum AVPixelFormat pool_format_of_source(LinkOperations *link_operations, AVFilterContext *buffer)
{
    enum AVPixelFormat format = AV_PIX_FMT_NONE;
    AVFilterContext *first = NULL;
    AVFilterContext *second = NULL;
    if (private_graph_add(link_operations->graph, "null", NULL, &first) >= 0 &&
        private_graph_add(link_operations->graph, "null", NULL, &second) >= 0 &&
        avfilter_link(first, 0, second, 0) >= 0) {
        AVFilterLink *link = first->outputs[0];
        link->src = buffer;
        private_filter(buffer->filter)->outputs[0].configure(link);
        link->src = first;
        const AVBufferRef *frames = link_read(link_operations, link).frames;
        if (frames)
            format = gpu_frames_format(frames);
    }
    avfilter_free(first);
    avfilter_free(second);
    return format;
}

enum AVPixelFormat format_option(const AVFilterContext *context, const char *name)
{
    enum AVPixelFormat format = AV_PIX_FMT_NONE;
    const AVOption *option = context->filter->priv_class ? av_opt_find(context->priv, name, NULL, 0, 0) : NULL;
    uint8_t *text = NULL;
    if (option && (option->type == AV_OPT_TYPE_PIXEL_FMT || option->type == AV_OPT_TYPE_STRING) &&
        av_opt_get(context->priv, name, 0, &text) >= 0)
        format = av_get_pix_fmt((const char *)text);
    av_free(text);
    return format;
}

static enum AVPixelFormat guess_format(LinkOperations *link_operations, const AVFilterLink *link, unsigned steps)
{
    if (!link || !steps)
        return AV_PIX_FMT_NONE;
    AVFilterContext *context = link->src;
    const Filter *filter = our_filter(context);
    if (filter) {
        const enum AVPixelFormat input = guess_format(link_operations, link_before(link), steps - 1);
        return filter->type->ops->predict_format ? filter->type->ops->predict_format(filter, input) : input;
    }
    /* The stock `format` filter has cut its list down to the first entry by now. */
    const bool is_source = is_stock_filter(context, "buffer");
    const enum AVPixelFormat format = format_option(context, is_source                            ? "pix_fmt"
                                                             : is_stock_filter(context, "format") ? "pix_fmts"
                                                                                                  : "format");
    if (format != AV_PIX_FMT_NONE && !(av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL))
        return format;
    return is_source ? pool_format_of_source(link_operations, context)
                     : guess_format(link_operations, link_before(link), steps - 1);
}

enum AVPixelFormat filter_guess_input_format(Filter *filter)
{
    const AVFilterLink *link = ((const AVFilterContext *)filter->log)->inputs[0];
    return guess_format(filter->link_operations, link, walk_limit(link));
}

const Filter *filter_consumer(const Filter *filter)
{
    return our_filter(((const AVFilterContext *)filter->log)->outputs[0]->dst);
}

static bool is_listed(const AVFilterContext *const *list, unsigned count, const AVFilterContext *context)
{
    for (unsigned i = 0; i < count; i++) {
        if (list[i] == context)
            return true;
    }
    return false;
}

bool filter_feeds(const Filter *filter, const char *name)
{
    const AVFilterContext *start = filter->log;
    const AVFilterContext **reached = av_calloc(start->graph->nb_filters, sizeof(AVFilterContext *));
    if (!reached)
        return true;
    bool found = false;
    unsigned count = 0;
    reached[count++] = start;
    for (unsigned i = 0; i < count; i++) {
        found |= is_stock_filter(reached[i], name);
        for (unsigned pad = 0; pad < reached[i]->nb_outputs; pad++) {
            const AVFilterLink *link = reached[i]->outputs[pad];
            if (link && !is_listed(reached, count, link->dst))
                reached[count++] = link->dst;
        }
    }
    av_free(reached);
    return found;
}
