#include "plan.h"

#include <stdlib.h>

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "borders.h"
#include "engine/importer.h"
#include "flow.h"
#include "gpu.h"
#include "hwctx/device.h"
#include "hwctx/picture.h"
#include "job_length.h"
#include "nvdec.h"
#include "plugin/hush.h"
#include "plugin/link_operations.h"
#include "plugin/relink.h"
#include "plugin/tool.h"
#include "roles.h"
#include "supplied.h"
#include "twins.h"
#include "video/layout.h"
#include "wiring.h"

#define FRAMES_FOR_A_TWIN 4 /* uploads, scratch and outputs on their way */

/* A stock filter that works on software pictures. */
typedef struct Candidate {
    Node *node;
    const Twin *twin; /* or NULL */
    Swap swap;
    AVFilterContext *replacement;
} Candidate;

typedef struct Plan {
    AVFilterGraph *graph;
    LinkOperations *operations;
    Flow flow;
    Candidate *candidates;
    int count;
    AVBufferRef *device; /* at first, one that the graph has already */
    bool has_cuda_frames;
} Plan;

static bool moves(const Candidate *candidate)
{
    return !candidate->swap.reason[0];
}

static bool only_uploads(const Candidate *candidate)
{
    return candidate->twin && candidate->twin->traits & UPLOADS;
}

static bool downloads(const Candidate *candidate)
{
    return candidate->twin->type->flags & FILTER_SOFTWARE_OUTPUT;
}

/* The last of the filters that the twin replaces. */
static AVFilterContext *last_replaced(const Candidate *candidate)
{
    AVFilterContext *context = candidate->swap.stock;
    for (int i = 0; i < candidate->swap.absorbed; i++)
        context = context->outputs[0]->dst;
    return context;
}

static bool is_candidate(const Node *node, const Twin *twin)
{
    const AVFilterContext *context = node->context;
    if (twin && twin->traits & UPLOADS)
        return context->inputs[0]->format != AV_PIX_FMT_CUDA && context->outputs[0]->format == AV_PIX_FMT_CUDA;
    return has_video_input(context) && context->nb_outputs && !passes_frames_on(context) &&
           !takes_cuda_frames(context) && !makes_cuda_frames(context);
}

static void check_link(Swap *swap, const AVFilterLink *link, unsigned traits)
{
    Layout layout;
    const enum AVPixelFormat format = traits & READS_PALETTES ? expanded_format(link->format) : link->format;
    if (link->type != AVMEDIA_TYPE_VIDEO)
        swap_refuse(swap, "its extra pads are not supported");
    else if (!layout_of(format, &layout) || (traits & NEEDS_USUAL_CHROMA && has_rare_chroma(&layout)))
        swap_refuse(swap, "%s frames are not supported", av_get_pix_fmt_name(link->format));
}

static bool leads_to_scorer(const AVFilterLink *link)
{
    const AVFilterContext *next = link->dst;
    bool found = compares_as_stock(next);
    for (unsigned i = 0; !found && i < next->nb_outputs && (passes_frames_on(next) || is_inserted_conversion(next));
         i++)
        found = leads_to_scorer(next->outputs[i]);
    return found;
}

/* Limited-range YUV is repacked, or given more bits, just as FFmpeg does it. */
static bool is_exact_conversion(const LinkInfo *from, const LinkInfo *to)
{
    const Video videos[] = {{.format = from->format, .matrix = from->matrix, .range = from->range},
                            {.format = to->format, .matrix = to->matrix, .range = to->range}};
    Layout in;
    Layout out;
    return layout_of(from->format, &in) && layout_of(to->format, &out) && !video_is_full_range(&videos[0]) &&
           !video_is_full_range(&videos[1]) && from->matrix == to->matrix && in.depth <= out.depth &&
           in.chroma_shift_x == out.chroma_shift_x && in.chroma_shift_y == out.chroma_shift_y;
}

/* libvmaf takes no yuvj formats. Luma comes out of that conversion as FFmpeg's does, and chroma alike on both sides. */
static bool narrows_both_inputs(const AVFilterContext *scorer)
{
    bool both = compares_as_stock(scorer);
    for (unsigned i = 0; both && i < scorer->nb_inputs; i++) {
        const AVFilterLink *link = scorer->inputs[i];
        both = is_inserted_conversion(link->src) && link->src->inputs[0]->format != link->format &&
               without_implied_range(link->src->inputs[0]->format) == link->format;
    }
    return both;
}

/* All that can be said against a move without a GPU. */
static int examine(const Plan *plan, Candidate *candidate)
{
    Swap *swap = &candidate->swap;
    const AVFilterContext *stock = swap->stock;
    if (!candidate->twin)
        return swap_refuse(swap, "%s", supplied_reason_to_stay(stock));
    if (twin_is_skipped(candidate->twin))
        return swap_refuse(swap, "CUVF_AUTO_SKIP");
    if (!may_be_replaced(stock))
        return swap_refuse(swap, "the program made it by hand");
    LinkInfo *inputs = av_calloc(stock->nb_inputs, sizeof(*inputs));
    if (!(swap->inputs = inputs))
        return AVERROR(ENOMEM);
    const unsigned traits = candidate->twin->traits;
    for (unsigned i = 0; i < stock->nb_inputs; i++) {
        inputs[i] = link_read(plan->operations, stock->inputs[i]);
        inputs[i].format = traits & READS_PALETTES ? expanded_format(inputs[i].format) : inputs[i].format;
    }
    swap->output = link_read(plan->operations, stock->outputs[0]);
    if (is_inserted_conversion(stock) && leads_to_scorer(stock->outputs[0]) &&
        !is_exact_conversion(inputs, &swap->output) && !narrows_both_inputs(stock->outputs[0]->dst))
        return swap_refuse(swap, "a conversion to %s that a score depends on",
                           av_get_pix_fmt_name(swap->output.format));

    const int status = twin_adapt(candidate->twin, swap);
    if (status < 0 || !moves(candidate))
        return status;
    for (unsigned i = 0; i < (traits & PASSES_SECOND_INPUT ? 1 : stock->nb_inputs); i++)
        check_link(swap, stock->inputs[i], traits);
    if (!only_uploads(candidate) && !downloads(candidate))
        check_link(swap, last_replaced(candidate)->outputs[0], traits & ~READS_PALETTES);
    swap->output = link_read(plan->operations, last_replaced(candidate)->outputs[0]);
    return 0;
}

/* Filters that a twin absorbs stand aside for as long as it moves. */
static void mark(const Plan *plan, const Candidate *candidate)
{
    AVFilterContext *context = candidate->swap.stock;
    for (int i = 0; i <= candidate->swap.absorbed; i++, context = context->outputs[0]->dst) {
        Node *node = flow_node(&plan->flow, context);
        node->moves = moves(candidate);
        node->downloads = node->moves && downloads(candidate);
        node->only_takes = node->moves && only_uploads(candidate);
        node->passes = !node->moves && passes_frames_on(context);
    }
}

static int find_candidates(Plan *plan)
{
    if (!(plan->candidates = av_calloc(plan->flow.count + 1, sizeof(*plan->candidates))))
        return AVERROR(ENOMEM);
    int status = 0;
    for (Node *node = plan->flow.nodes; status >= 0 && node < plan->flow.nodes + plan->flow.count; node++) {
        const Twin *twin = twin_for(node->context);
        if (node->moves || !is_candidate(node, twin))
            continue;
        Candidate *candidate = &plan->candidates[plan->count++];
        *candidate = (Candidate){node, twin, {node->context, node->context->filter->name}};
        status = examine(plan, candidate);
        /* The filters that it would have taken in now speak for themselves. */
        if (!moves(candidate)) {
            candidate->swap.absorbed = 0;
            candidate->swap.name = node->context->filter->name;
        }
        mark(plan, candidate);
    }
    return status;
}

static bool is_software_extra(const Plan *plan, const AVFilterLink *link)
{
    const Twin *twin = twin_for(link->dst);
    return twin && twin->traits & PREFERS_SOFTWARE_EXTRAS && link != link->dst->inputs[0] &&
           flow_node(&plan->flow, link->dst)->moves;
}

/* Where a link leads once any further conversions are behind it. */
static const AVFilterLink *past_conversions(const Plan *plan, const AVFilterLink *link)
{
    while (link->dst->nb_outputs == 1 && link->dst->nb_inputs == 1 &&
           (flow_node(&plan->flow, link->dst)->passes || is_inserted_conversion(link->dst)))
        link = link->dst->outputs[0];
    return link;
}

/* A move that would cost more in transfers than it saves. */
static void weigh(const Plan *plan, Candidate *candidate)
{
    Swap *swap = &candidate->swap;
    const AVFilterContext *stock = swap->stock;
    const AVFilterLink *output = stock->outputs[0];
    if (link_comes_from_gpu(&plan->flow, stock->inputs[0]))
        return;
    if (only_uploads(candidate) || (candidate->twin->traits & CHEAP_ON_CPU && !auto_moves_always()))
        swap_refuse(swap, "cheaper before the upload");
    if (!is_inserted_conversion(stock))
        return;
    if (is_software_extra(plan, output))
        swap_refuse(swap, "a conversion to %s, cheaper before the upload", av_get_pix_fmt_name(output->format));
    const AVFilterLink *onward = past_conversions(plan, output);
    if (!link_feeds_gpu_work(&plan->flow, onward) &&
        (link_comes_from_cpu_filter(&plan->flow, stock->inputs[0]) || link_feeds_cpu_filter(&plan->flow, onward)))
        swap_refuse(swap, "a conversion to %s beside a CPU filter", av_get_pix_fmt_name(output->format));
}

/* Each filter that stays may be a reason for its neighbours to. Returns how many still move. */
static int drop_needless(const Plan *plan)
{
    int moving = -1;
    for (int before = -2; moving != before;) {
        before = moving;
        moving = 0;
        flow_trace(&plan->flow);
        for (Candidate *candidate = plan->candidates; candidate < plan->candidates + plan->count; candidate++) {
            if (!moves(candidate))
                continue;
            weigh(plan, candidate);
            mark(plan, candidate);
            moving += moves(candidate);
        }
    }
    return moving;
}

static void refuse_all(const Plan *plan, const char *reason)
{
    for (Candidate *candidate = plan->candidates; candidate < plan->candidates + plan->count; candidate++)
        swap_refuse(&candidate->swap, "%s", reason);
}

/* Twins work where the graph's first CUDA frames are, or else on the device that a filter was given. */
static void find_device(Plan *plan)
{
    for (int i = plan->flow.count - 1; i >= 0; i--) {
        const AVFilterContext *context = plan->flow.nodes[i].context;
        if (!plan->has_cuda_frames && gpu_device_is_cuda(context->hw_device_ctx))
            plan->device = context->hw_device_ctx;
        AVBufferRef *device = nvdec_device_behind(context);
        if (context->nb_outputs && context->outputs[0]->type == AVMEDIA_TYPE_VIDEO &&
            context->outputs[0]->format == AV_PIX_FMT_CUDA) {
            const AVBufferRef *frames = link_read(plan->operations, context->outputs[0]).frames;
            device = frames ? gpu_frames_device(frames) : NULL;
        }
        plan->has_cuda_frames |= device != NULL;
        plan->device = device ? device : plan->device;
    }
}

static size_t bytes_needed(const Plan *plan)
{
    size_t bytes = 0;
    for (const Candidate *candidate = plan->candidates; candidate < plan->candidates + plan->count; candidate++) {
        const LinkInfo *output = &candidate->swap.output;
        const LinkInfo *input = candidate->swap.inputs;
        if (moves(candidate))
            bytes += FRAMES_FOR_A_TWIN * FFMAX(picture_bytes(input->format, input->width, input->height),
                                               picture_bytes(output->format, output->width, output->height));
    }
    return bytes;
}

static int try_twins(const Plan *plan)
{
    int status = 0;
    for (Candidate *candidate = plan->candidates; status >= 0 && candidate < plan->candidates + plan->count;
         candidate++) {
        if (!moves(candidate))
            continue;
        status = twin_create(candidate->twin, &candidate->swap, plan->graph, candidate->node->context->name,
                             plan->device, &candidate->replacement);
        mark(plan, candidate);
    }
    return status;
}

static void swap_in(const Plan *plan)
{
    for (Candidate *candidate = plan->candidates; candidate < plan->candidates + plan->count; candidate++) {
        AVFilterContext *stock = candidate->swap.stock;
        if (!moves(candidate))
            continue;
        for (int i = 0; i < candidate->swap.absorbed; i++)
            remove_filter(stock->outputs[0]->dst, KEEP_OUTPUT_LINK);
        if (candidate->twin->traits & PASSES_SECOND_INPUT)
            bypass_filter(stock, 1, KEEP_OUTPUT_LINK);
        discard_filter(stock, candidate->replacement);
        candidate->replacement = NULL;
    }
}

/* Scripts read this line. */
static void report(const Plan *plan)
{
    AVBPrint lists[2];
    for (int i = 0; i < 2; i++)
        av_bprint_init(&lists[i], 0, AV_BPRINT_SIZE_UNLIMITED);
    for (const Candidate *candidate = plan->candidates; candidate < plan->candidates + plan->count; candidate++) {
        AVBPrint *list = &lists[!moves(candidate)];
        if (only_uploads(candidate))
            continue;
        av_bprintf(list, "%s%s%s", list->len ? ", " : "", candidate->swap.name, moves(candidate) ? "" : " (");
        for (const char *next = candidate->swap.reason; *next; next++)
            av_bprint_chars(list, (char)(*next == '(' ? '[' : *next == ')' ? ']' : av_isspace(*next) ? ' ' : *next), 1);
        av_bprint_chars(list, ')', !moves(candidate));
    }
    if (lists[0].len || lists[1].len)
        av_log(NULL, AV_LOG_INFO, "cuvf --auto: moved to the GPU: %s. Left on the CPU: %s.\n",
               lists[0].len ? lists[0].str : "nothing", lists[1].len ? lists[1].str : "nothing");
    for (int i = 0; i < 2; i++)
        av_bprint_finalize(&lists[i], NULL);
}

static void drop_unused_twins(const Plan *plan)
{
    for (Candidate *candidate = plan->candidates; candidate < plan->candidates + plan->count; candidate++) {
        if (candidate->replacement)
            discard_filter(candidate->replacement, NULL);
        candidate->replacement = NULL;
    }
}

static int carry_out(Plan *plan)
{
    find_device(plan);
    int moving = drop_needless(plan);
    if (!plan->has_cuda_frames && graph_is_short(plan->graph)) {
        refuse_all(plan, "too few frames to start CUDA for");
        moving = 0;
    }
    AVBufferRef *usable = moving || plan->has_cuda_frames ? auto_gpu(plan->device, bytes_needed(plan)) : NULL;
    if (moving && !usable)
        refuse_all(plan, "no usable GPU");
    /* The reference that was found may be that of a filter which is about to be freed. */
    AVBufferRef *device = NULL;
    int status = av_buffer_replace(&device, usable ? usable : plan->device);
    plan->device = device;
    if (status >= 0 && (status = try_twins(plan)) >= 0) {
        drop_needless(plan);
        report(plan);
        swap_in(plan);
        drop_unused_twins(plan);
        if (usable || plan->has_cuda_frames)
            status = wire_twins(plan->graph, plan->operations, device, usable);
    }
    av_buffer_unref(&device);
    return status;
}

int plan_moves(AVFilterGraph *graph)
{
    Plan plan = {graph};
    int status = link_operations_create(&plan.operations);
    if (status >= 0 && (status = flow_create(&plan.flow, graph, NULL)) >= 0 && (status = find_candidates(&plan)) >= 0)
        status = carry_out(&plan);
    drop_unused_twins(&plan);
    for (int i = 0; i < plan.count; i++) {
        settings_clear(&plan.candidates[i].swap.settings);
        av_free((void *)plan.candidates[i].swap.inputs);
    }
    av_free(plan.candidates);
    av_free(plan.flow.nodes);
    link_operations_free(&plan.operations);
    return status;
}
