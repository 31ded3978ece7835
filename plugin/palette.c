/* Taking pal8 as an input format would be no cure: a stock scale before us would then dither to a fixed palette. */
#include "palette.h"

#include <libavutil/pixdesc.h>

#include "descriptor.h"
#include "stock.h"

#define CUDA_FRAMES_HOLD_RGBA (avfilter_version() >= AV_VERSION_INT(9, 12, 0))

/* Such as fps and setpts. */
static bool ignores_format(const AVFilterContext *context)
{
    return context->nb_inputs == 1 && context->nb_outputs == 1 &&
           context->filter->flags & AVFILTER_FLAG_METADATA_ONLY &&
           private_filter(context->filter)->query_kind == QUERY_PASSTHROUGH;
}

/* Whether frames that keep this link's format reach an output, and so perhaps NVENC, as CUDA frames. */
static bool leaves_on_gpu(const AVFilterLink *link)
{
    for (unsigned steps = link->dst->graph->nb_filters; steps && link->dst->nb_outputs; steps--) {
        if (link != link->dst->inputs[0] || (link = link->dst->outputs[0])->format != AV_PIX_FMT_CUDA)
            return false;
    }
    return true;
}

int keep_palette_alpha(AVFilterLink *input)
{
    const uint64_t kind = av_pix_fmt_desc_get(input->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA);
    if (kind != AV_PIX_FMT_FLAG_RGB)
        return 0;
    /* Every link upstream is configured, so there is no cycle. */
    AVFilterLink *converted = input;
    while (ignores_format(converted->src))
        converted = converted->src->inputs[0];
    if (!is_stock_filter(converted->src, "scale") || converted->src->inputs[0]->format != AV_PIX_FMT_PAL8 ||
        (!CUDA_FRAMES_HOLD_RGBA && leaves_on_gpu(input)))
        return 0;

    for (AVFilterLink *link = input; link != converted; link = link->src->inputs[0])
        link->format = AV_PIX_FMT_RGBA;
    converted->format = AV_PIX_FMT_RGBA;
    return private_filter(converted->src->filter)->outputs[0].configure(converted);
}
