#include "borders.h"

#include <string.h>

#include <libavutil/pixdesc.h>

#include "command_line.h"
#include "gpu.h"
#include "plugin/graph_outputs.h"
#include "plugin/private_graph.h"
#include "plugin/quirks.h"
#include "plugin/registry.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
#include "roles.h"
#include "twins.h"

#define DOWNLOAD_NAME "auto_hwdownload_cuvf"
#define UPLOAD_NAME "auto_hwupload_cuvf"

static int insert(AVFilterLink *link, const char *type, const char *name, const char *arguments)
{
    AVFilterContext *inserted;
    const int status = create_our_filter(link->dst->graph, registry_find(type), name, arguments, &inserted);
    return status < 0 ? status : insert_filter(link, inserted);
}

static bool is_inserted_download(const AVFilterContext *context)
{
    return context->name && !strcmp(context->name, DOWNLOAD_NAME);
}

bool is_inserted_upload(const AVFilterContext *context)
{
    return context->name && !strcmp(context->name, UPLOAD_NAME);
}

bool is_removable_download(const AVFilterContext *context)
{
    return is_inserted_download(context) || (is_stock_filter(context, "hwdownload") && may_be_replaced(context) &&
                                             context->inputs[0]->format == AV_PIX_FMT_CUDA);
}

/* A `format` filter that lists only software formats gets a download of its own. */
static bool lets_cuda_through(const AVFilterContext *context)
{
    return passes_frames_on(context) && context->nb_inputs == 1 && listed_formats(context) != LISTS_SOFTWARE;
}

/* Whether CUDA frames reach the link, and whether a `format` filter on their way has asked for them. */
static bool carries_cuda(const AVFilterLink *link, bool *asked_for)
{
    for (unsigned steps = link->src->graph->nb_filters; steps && link; steps--) {
        *asked_for |= listed_formats(link->src) & LISTS_CUDA;
        if (!lets_cuda_through(link->src))
            return makes_cuda_frames(link->src);
        link = link->src->inputs[0];
    }
    return false;
}

bool discards_measured_frames(const AVFilterContext *sink)
{
    if (!is_stock_filter(sink, "nullsink") && !(is_stock_filter(sink, "buffersink") && outputs_are_discarded()))
        return false;
    const AVFilterLink *link = sink->inputs[0];
    while (lets_cuda_through(link->src))
        link = link->src->inputs[0];
    const Filter *filter = our_filter(link->src);
    return filter && filter->type->flags & FILTER_RUN_FOR_SCORES;
}

static bool needs_download(const AVFilterLink *link)
{
    const AVFilterContext *consumer = link->dst;
    bool asked_for = false;
    if (!carries_cuda(link, &asked_for) || takes_cuda_frames(consumer))
        return false;
    /* An application knows what its sink gets. The tool's may feed rawvideo, which cannot read CUDA frames. */
    if (is_stock_filter(consumer, "buffersink"))
        return !asked_for && running_in_tool() && !discards_measured_frames(consumer);
    return !lets_cuda_through(consumer);
}

static bool was_downloaded(const AVFilterLink *link)
{
    for (unsigned steps = link->src->graph->nb_filters; steps && link; steps--) {
        if (takes_cuda_frames(link->src) || !link->src->nb_inputs)
            return is_inserted_download(link->src);
        link = link->src->inputs[0];
    }
    return false;
}

static const AVFilterContext *end_of_chain(const AVFilterContext *context)
{
    while (context->nb_outputs == 1 && context->outputs[0] && lets_cuda_through(context))
        context = context->outputs[0]->dst;
    return context;
}

static bool comes_from_decoder(const AVFilterLink *link)
{
    while (lets_cuda_through(link->src))
        link = link->src->inputs[0];
    return running_in_tool() && is_stock_filter(link->src, "buffer");
}

/* NVDEC has only a few surfaces, and fails once an encoder holds them all. An upload of CUDA frames copies them. */
static bool leads_surfaces_to_encoder(const AVFilterLink *link)
{
    return is_tool_output(end_of_chain(link->dst)) && (STOCK_LENDS_SURFACES || tool_has_option("hwaccel_flags")) &&
           comes_from_decoder(link) && auto_gpu(NULL, 0);
}

/* Once its encoder is open, the tool lists only the format that it was opened with. */
static bool needs_upload(const AVFilterLink *link)
{
    if (needs_cuda_frames(link->dst))
        return was_downloaded(link);
    const unsigned listed = listed_formats(link->dst);
    if (!(listed & LISTS_CUDA))
        return false;
    return carries_cuda(link, &(bool){0}) ? leads_surfaces_to_encoder(link) : listed == LISTS_CUDA;
}

static AVFilterLink *find_link(const AVFilterGraph *graph, bool (*is_wanted)(const AVFilterLink *link))
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        for (unsigned pad = 0; pad < graph->filters[i]->nb_inputs; pad++) {
            AVFilterLink *link = graph->filters[i]->inputs[pad];
            if (link && link->type == AVMEDIA_TYPE_VIDEO && is_wanted(link))
                return link;
        }
    }
    return NULL;
}

/* The tool turns only software frames upright, which is what a CPU filter or encoder would have had from it. */
static int add_download(AVFilterLink *link)
{
    const bool turns = comes_from_decoder(link) && !tool_turns_off("autorotate");
    const int status = turns ? insert(link, "autorotate_cuvf", "auto_rotate_cuvf", NULL) : 0;
    return status < 0 ? status : insert(turns ? link->dst->outputs[0] : link, "hwdownload_cuvf", DOWNLOAD_NAME, NULL);
}

/* For an encoder that is open, the stock graph first converts to the format that it was opened with. */
static int add_upload(AVFilterLink *link)
{
    const enum AVPixelFormat format = graph_output_first_format(end_of_chain(link->dst));
    if (format != AV_PIX_FMT_NONE && !carries_cuda(link, &(bool){0})) {
        AVFilterContext *added;
        int status = private_graph_add(link->dst->graph, "format", av_get_pix_fmt_name(format), &added);
        if (status < 0 || (status = insert_filter(link, added)) < 0)
            return status;
        link = added->outputs[0];
    }
    const int status = insert(link, "hwupload_cuvf", UPLOAD_NAME, NULL);
    /* The tool has handed out its device already, and another would cost a context of its own. */
    return status < 0 || !running_in_tool() ? status : av_buffer_replace(&link->dst->hw_device_ctx, auto_gpu(NULL, 0));
}

/* FFmpeg cannot convert CUDA frames, so a scorer that gets any does its own converting. */
static void tie_scorers_inputs(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *context = graph->filters[i];
        Filter *filter = our_filter(context);
        if (filter && compares_as_stock(context))
            filter->inputs_agree =
                !carries_cuda(context->inputs[0], &(bool){0}) && !carries_cuda(context->inputs[1], &(bool){0});
    }
}

int borders_add(AVFilterGraph *graph)
{
    int status = 0;
    for (AVFilterLink *link; status >= 0 && (link = find_link(graph, needs_download));)
        status = add_download(link);
    for (AVFilterLink *link; status >= 0 && (link = find_link(graph, needs_upload));)
        status = add_upload(link);
    tie_scorers_inputs(graph);
    return status;
}
