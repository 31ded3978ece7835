#include "plan.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "borders.h"
#include "plugin/link_operations.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "recipe.h"
#include "roles.h"
#include "video/layout.h"

typedef struct Report {
    AVBPrint moved, stayed;
} Report;

static void note(Report *report, const char *name, const Reason *reason)
{
    AVBPrint *list = reason->text[0] ? &report->stayed : &report->moved;
    av_bprintf(list, "%s%s", list->len ? ", " : "", name);
    if (reason->text[0])
        av_bprintf(list, " (%s)", reason->text);
}

static bool is_removable_download(const AVFilterContext *context)
{
    return is_inserted_download(context) || (is_stock_filter(context, "hwdownload") &&
                                             context->inputs[0]->format == AV_PIX_FMT_CUDA && may_be_replaced(context));
}

static bool comes_from_gpu(const AVFilterLink *link)
{
    for (unsigned steps = link->src->graph->nb_filters; steps && passes_frames_on(link->src); steps--)
        link = link->src->inputs[0];
    return makes_cuda_frames(link->src) || is_removable_download(link->src);
}

/* Whether any branch (or, with `every`, each one) ends at a filter of ours or at an encoder of CUDA frames. */
static bool leads_to_gpu(const AVFilterLink *link, bool every)
{
    const AVFilterContext *consumer = link->dst;
    if (!passes_frames_on(consumer) || is_cuda_format_filter(consumer))
        return our_filter(consumer) || is_cuda_format_filter(consumer);
    for (unsigned i = 0; i < consumer->nb_outputs; i++) {
        if (leads_to_gpu(consumer->outputs[i], every) != every)
            return !every;
    }
    return every;
}

static int end_with(int (*download)(AVFilterLink *link, enum AVPixelFormat format), AVFilterLink *link)
{
    const int status = download(link, link->format);
    link->format = AV_PIX_FMT_CUDA;
    return status;
}

/* The link's producer now makes CUDA frames, which go on as far as they are wanted. */
static int carry_cuda(AVFilterLink *link, bool to_encoder)
{
    if (!to_encoder && !leads_to_gpu(link, false))
        return end_with(insert_download, link);
    const AVFilterContext *consumer = link->dst;
    link->format = AV_PIX_FMT_CUDA;
    int status = 0;
    for (unsigned i = 0; status >= 0 && passes_frames_on(consumer) && i < consumer->nb_outputs; i++)
        status = carry_cuda(consumer->outputs[i], to_encoder || is_cuda_format_filter(consumer));
    return status;
}

/* These are better left to the CPU while the frames are there: the first two only move pointers, and the last is
 * FFmpeg converting a logo once. */
static bool is_cheap_on_cpu(const AVFilterContext *context)
{
    const AVFilterLink *output = context->outputs[0];
    return is_stock_filter(context, "crop") || is_stock_filter(context, "vflip") ||
           (context->name && av_strstart(context->name, "auto_scale", NULL) &&
            !strcmp(output->dst->filter->name, "overlay") && output != output->dst->inputs[0]);
}

static bool is_candidate(const AVFilterContext *context)
{
    return has_video_input(context) && context->nb_outputs && !passes_frames_on(context) &&
           !takes_cuda_frames(context) && !makes_cuda_frames(context);
}

static bool drops_chroma(const AVFilterContext *context)
{
    Layout in;
    Layout out;
    return layout_of(context->inputs[0]->format, &in) && layout_of(context->outputs[0]->format, &out) &&
           in.has_chroma && !out.has_chroma;
}

static int move_to_gpu(AVFilterContext *context, Report *report)
{
    const char *name = context->filter->name;
    Reason reason = {0};
    const int status = replace_with_twin(&context, &reason);
    note(report, name, &reason);
    if (status < 0 || reason.text[0] || !drops_chroma(context))
        return status;
    /* CUDA frames have no grey format, so only a download can make one. */
    return end_with(insert_lasting_download, context->outputs[0]);
}

static int move_recipes(AVFilterGraph *graph, Report *report)
{
    int status = 0;
    for (unsigned i = 0; status >= 0 && i < graph->nb_filters; i++) {
        AVFilterContext *context = graph->filters[i];
        if (!is_stock_filter(context, "tonemap"))
            continue;
        Reason reason = {0};
        status = replace_recipe(&context, &reason);
        note(report, reason.text[0] ? "tonemap" : "zscale+tonemap", &reason);
        i = filter_slot(context);
    }
    return status;
}

/* Goes down the stream, so that a filter knows where its input is. */
static int move_from(AVFilterContext *context, AVFilterContext **seen, unsigned *count, Report *report)
{
    for (unsigned i = 0; i < *count; i++) {
        if (seen[i] == context)
            return 0;
    }
    const unsigned place = (*count)++;
    seen[place] = context;
    int status = 0;
    for (unsigned i = 0; status >= 0 && i < context->nb_inputs; i++)
        status = move_from(context->inputs[i]->src, seen, count, report);
    if (status < 0 || !is_candidate(context) || is_stock_filter(context, "tonemap"))
        return status;
    if (is_cheap_on_cpu(context) && !comes_from_gpu(context->inputs[0])) {
        note(report, context->filter->name, &(Reason){"cheaper before the upload"});
        return 0;
    }
    const AVFilterLink *input = context->inputs[0];
    status = move_to_gpu(context, report);
    seen[place] = input->dst;
    return status;
}

static int move_twins(AVFilterGraph *graph, Report *report)
{
    /* Each filter may gain one after it. */
    AVFilterContext **seen = av_calloc(graph->nb_filters, 2 * sizeof(AVFilterContext *));
    unsigned count = 0;
    int status = seen ? 0 : AVERROR(ENOMEM);
    for (unsigned i = 0; status >= 0 && i < graph->nb_filters; i++)
        status = graph->filters[i]->nb_outputs ? 0 : move_from(graph->filters[i], seen, &count, report);
    av_free(seen);
    return status;
}

/* Returns 1 if it changed the graph. */
static int join_at(AVFilterContext *context)
{
    if (!has_video_input(context) || !context->nb_outputs)
        return 0;
    AVFilterLink *output = context->outputs[0];
    int status;
    if (our_filter(context) && makes_cuda_frames(context) && output->format != AV_PIX_FMT_CUDA) {
        status = carry_cuda(output, false);
    } else if (is_removable_download(context) && (!our_filter(context) || leads_to_gpu(output, false))) {
        remove_filter(context, KEEP_OUTPUT_LINK);
        status = carry_cuda(output, false);
    } else {
        return 0;
    }
    return status < 0 ? status : 1;
}

/* One upload serves every branch. */
static int share_upload(AVFilterContext *split)
{
    if (!is_stock_filter(split, "split") || split->nb_outputs < 2 || split->inputs[0]->format == AV_PIX_FMT_CUDA)
        return 0;
    Layout layout;
    if (!leads_to_gpu(split->inputs[0], true) || !layout_of(split->inputs[0]->format, &layout))
        return 0;
    int status = insert_upload(split->inputs[0]);
    if (status >= 0)
        status = carry_cuda(split->inputs[0], false);
    return status < 0 ? status : 1;
}

/* Changes reorder the list, so it is searched afresh after each. */
static int repeat(AVFilterGraph *graph, int (*change)(AVFilterContext *context))
{
    int status = 0;
    for (unsigned i = 0; status >= 0 && i < graph->nb_filters;)
        i = (status = change(graph->filters[i])) ? 0 : i + 1;
    return FFMIN(status, 0);
}

/* Filters made after negotiation have missed the step that gives them their link operations. */
static int give_link_operations(AVFilterContext *context)
{
    Filter *filter = our_filter(context);
    return filter && !filter->link_operations ? link_operations_create(&filter->link_operations) : 0;
}

int plan_moves(AVFilterGraph *graph)
{
    Report report;
    av_bprint_init(&report.moved, 0, AV_BPRINT_SIZE_AUTOMATIC);
    av_bprint_init(&report.stayed, 0, AV_BPRINT_SIZE_AUTOMATIC);
    int status = move_recipes(graph, &report);
    if (status >= 0 && (status = move_twins(graph, &report)) >= 0 && (status = repeat(graph, join_at)) >= 0 &&
        (status = repeat(graph, share_upload)) >= 0)
        status = repeat(graph, give_link_operations);
    if (status >= 0 && (report.moved.len || report.stayed.len))
        av_log(NULL, AV_LOG_INFO, "cuvf --auto: moved to the GPU: %s. Left on the CPU: %s.\n",
               report.moved.len ? report.moved.str : "nothing", report.stayed.len ? report.stayed.str : "nothing");
    return status;
}
