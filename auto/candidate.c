#include "candidate.h"

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "engine/stored_format.h"
#include "plugin/link_operations.h"
#include "plugin/tool.h"
#include "roles.h"
#include "supplied.h"
#include "trial.h"
#include "twins.h"
#include "video/layout.h"

bool candidate_moves(const Candidate *candidate)
{
    return !candidate->swap.reason[0];
}

bool candidate_only_uploads(const Candidate *candidate)
{
    return candidate->twin && candidate->twin->traits & UPLOADS;
}

bool candidate_downloads(const Candidate *candidate)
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

bool is_candidate(const Node *node, const Twin *twin)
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

int candidate_examine(Candidate *candidate, LinkOperations *operations)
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
        inputs[i] = link_read(operations, stock->inputs[i]);
        inputs[i].format = traits & READS_PALETTES ? expanded_format(inputs[i].format) : inputs[i].format;
    }
    swap->output = link_read(operations, stock->outputs[0]);
    if (is_inserted_conversion(stock) && leads_to_scorer(stock->outputs[0]) &&
        !is_exact_conversion(inputs, &swap->output) && !narrows_both_inputs(stock->outputs[0]->dst))
        return swap_refuse(swap, "a conversion to %s that a score depends on",
                           av_get_pix_fmt_name(swap->output.format));

    const int status = twin_adapt(candidate->twin, swap);
    if (status < 0 || !candidate_moves(candidate))
        return status;
    for (unsigned i = 0; i < (traits & PASSES_SECOND_INPUT ? 1 : stock->nb_inputs); i++)
        check_link(swap, stock->inputs[i], traits);
    if (!candidate_only_uploads(candidate) && !candidate_downloads(candidate))
        check_link(swap, last_replaced(candidate)->outputs[0], traits & ~READS_PALETTES);
    swap->output = link_read(operations, last_replaced(candidate)->outputs[0]);
    return 0;
}
