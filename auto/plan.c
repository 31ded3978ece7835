#include "plan.h"

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "candidate.h"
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
#include "summary.h"
#include "trial.h"
#include "twins.h"
#include "wiring.h"

#define FRAMES_FOR_A_TWIN 4 /* uploads, scratch and outputs on their way */

typedef struct Plan {
    AVFilterGraph *graph;
    LinkOperations *operations;
    Flow flow;
    Candidate *candidates;
    int count;
    AVBufferRef *device; /* at first, one that the graph has already */
    bool has_cuda_frames;
} Plan;

/* Filters that a twin absorbs stand aside for as long as it moves. */
static void mark(const Plan *plan, const Candidate *candidate)
{
    AVFilterContext *context = candidate->swap.stock;
    for (int i = 0; i <= candidate->swap.absorbed; i++, context = context->outputs[0]->dst) {
        Node *node = flow_node(&plan->flow, context);
        node->moves = candidate_moves(candidate);
        node->downloads = node->moves && candidate_downloads(candidate);
        node->only_takes = node->moves && candidate_only_uploads(candidate);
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
        status = candidate_examine(candidate, plan->operations);
        /* The filters that it would have taken in now speak for themselves. */
        if (!candidate_moves(candidate)) {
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
    if (candidate_only_uploads(candidate) || (candidate->twin->traits & CHEAP_ON_CPU && !auto_moves_always()))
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
            if (!candidate_moves(candidate))
                continue;
            weigh(plan, candidate);
            mark(plan, candidate);
            moving += candidate_moves(candidate);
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
        if (candidate_moves(candidate))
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
        if (!candidate_moves(candidate))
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
        if (!candidate_moves(candidate))
            continue;
        for (int i = 0; i < candidate->swap.absorbed; i++)
            remove_filter(stock->outputs[0]->dst, KEEP_OUTPUT_LINK);
        if (candidate->twin->traits & PASSES_SECOND_INPUT)
            bypass_filter(stock, 1, KEEP_OUTPUT_LINK);
        discard_filter(stock, candidate->replacement);
        candidate->replacement = NULL;
    }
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
        summary_log(plan->candidates, plan->count);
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
