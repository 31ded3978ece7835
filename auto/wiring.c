#include "wiring.h"

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "borders.h"
#include "engine/stored_format.h"
#include "filters/transfer/handover.h"
#include "flow.h"
#include "gpu.h"
#include "hwctx/pool.h"
#include "nvdec.h"
#include "plugin/graph_outputs.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "roles.h"
#include "trial.h"

typedef struct Wiring {
    Flow flow;
    LinkOperations *operations;
    AVBufferRef *device;
    bool resizes; /* some twin is meant to change its output's size */
} Wiring;

/* Without a pool the link stays one for software frames. */
static int carry(const Wiring *wiring, AVFilterLink *link, AVBufferRef *pool)
{
    if (!pool)
        return 0;
    LinkInfo info = link_read(wiring->operations, link);
    info.frames = pool;
    link->format = AV_PIX_FMT_CUDA;
    return link_write(wiring->operations, link, &info);
}

static int configure_twin(const Wiring *wiring, AVFilterContext *twin, AVBufferRef **pool)
{
    LinkInfo inputs[FILTER_MAX_INPUTS];
    for (unsigned i = 0; i < twin->nb_inputs; i++)
        inputs[i] = link_read(wiring->operations, twin->inputs[i]);
    return twin_configure(twin, inputs, pool);
}

/* A scorer passes its first input on. Frames from another pool would need a copy, which would queue behind the
 * scoring of earlier ones, and hold the device's stream and its decoders up. */
static AVBufferRef *pool_of_scorer(const Wiring *wiring, const AVFilterLink *link, enum AVPixelFormat format)
{
    const Filter *consumer = our_filter(link->dst);
    if (!consumer || !(consumer->type->flags & FILTER_RUN_FOR_SCORES) || link != link->dst->inputs[0])
        return NULL;
    AVBufferRef *pool = link_read(wiring->operations, link->dst->outputs[0]).frames;
    return gpu_pool_fits(pool, wiring->device, format, link->w, link->h) ? pool : NULL;
}

/* `pool` is that of the frames that reach the link, or NULL. A `format` of AV_PIX_FMT_NONE keeps theirs. An encoder
 * cannot follow a change of size, so only a border before a filter does. */
static int add_border(const Wiring *wiring, AVFilterLink *link, AVBufferRef *pool, const Twin *border,
                      enum AVPixelFormat format, bool follows_size)
{
    const LinkInfo stock = link_read(wiring->operations, link);
    Swap swap = {.inputs = &stock, .output = stock};
    if (border == &handover_border)
        swap.output.frames = pool_of_scorer(wiring, link, format);
    AVFilterContext *added = NULL;
    char name[32];
    snprintf(name, sizeof(name), "auto_%s", border->names);
    int status = settings_put(&swap.settings, "format", av_get_pix_fmt_name(format));
    if (status >= 0)
        status = twin_create(border, &swap, link->dst->graph, name, wiring->device, &added);
    settings_clear(&swap.settings);
    if (!added)
        return status < 0 ? status : AVERROR(ENOMEM);
    av_log(added, AV_LOG_VERBOSE, "inserting filter '%s' between the filter '%s' and the filter '%s'\n", added->name,
           link->src->name, link->dst->name);
    our_filter(added)->as_stock->follows_size = follows_size;
    if ((status = insert_filter_before(wiring->operations, link, added)) < 0 ||
        (status = carry(wiring, added->inputs[0], pool)) < 0 || (status = configure_twin(wiring, added, &pool)) < 0)
        return status;
    return carry(wiring, link, pool);
}

/* The link's producer gives CUDA frames from `pool`, or disguised ones if that is NULL. */
static int lead_on(const Wiring *wiring, AVFilterLink *link, AVBufferRef *pool)
{
    const Node *consumer = flow_node(&wiring->flow, link->dst);
    if (!link_wants_gpu(&wiring->flow, link))
        return add_border(wiring, link, pool, &download_border, link->format,
                          wiring->resizes || link_feeds_cpu_filter(&wiring->flow, link));
    if (consumer->passes && link->dst->nb_inputs > 1)
        return add_border(wiring, link, pool, &hold_border, AV_PIX_FMT_NONE, true);
    if (consumer->moves || consumer->passes)
        return carry(wiring, link, pool);
    const enum AVPixelFormat format = link->format;
    const int status = add_border(wiring, link, pool, &handover_border, stored_format(format), link->dst->nb_outputs);
    /* A rebuilt graph has to measure in the format that stock's would. */
    if (status >= 0 && is_stock_filter(link->dst, "buffersink"))
        graph_output_remember(link->dst, format);
    return status;
}

static int wire_passer(const Wiring *wiring, AVFilterContext *context)
{
    int status = 0;
    for (unsigned i = 0; status >= 0 && i < context->nb_inputs; i++) {
        AVFilterLink *link = context->inputs[i];
        if (link->type == AVMEDIA_TYPE_VIDEO && link->format != AV_PIX_FMT_CUDA)
            status = add_border(wiring, link, NULL, context->nb_inputs > 1 ? &hold_border : &handover_border,
                                AV_PIX_FMT_NONE, true);
    }
    for (unsigned i = 0; status >= 0 && i < context->nb_outputs; i++) {
        if (context->outputs[i]->type == AVMEDIA_TYPE_VIDEO)
            status = lead_on(wiring, context->outputs[i],
                             link_read(wiring->operations, context->inputs[i < context->nb_inputs ? i : 0]).frames);
    }
    return status;
}

static int remove_download(const Wiring *wiring, Node *node)
{
    AVFilterLink *link = node->context->outputs[0];
    AVBufferRef *pool = av_buffer_ref(link_read(wiring->operations, node->context->inputs[0]).frames);
    if (!pool)
        return AVERROR(ENOMEM);
    remove_filter(node->context, KEEP_OUTPUT_LINK);
    node->context = NULL;
    const int status = lead_on(wiring, link, pool);
    av_buffer_unref(&pool);
    return status;
}

static int wire(const Wiring *wiring, Node *node, bool is_usable)
{
    AVFilterContext *context = node->context;
    if (node->passes)
        return wire_passer(wiring, context);
    if (nvdec_device_behind(context))
        return lead_on(wiring, context->outputs[0], NULL);
    if (!node->moves)
        return is_usable ? remove_download(wiring, node) : 0;
    AVBufferRef *pool;
    int status = configure_twin(wiring, context, &pool);
    /* The link after a stock upload is one for CUDA frames already. */
    for (unsigned i = 0; status >= 0 && !node->only_takes && !node->downloads && i < context->nb_outputs; i++)
        status = lead_on(wiring, context->outputs[i], pool);
    return status;
}

/* An encoder has to get the very format that stock would give it, on the same GPU. */
static bool is_cuda_sink(const Wiring *wiring, const AVFilterContext *context)
{
    if (context->nb_outputs || !has_video_input(context))
        return false;
    if (discards_measured_frames(context))
        return true;
    const enum AVPixelFormat format = context->inputs[0]->format;
    return is_plain_format(format) && stored_format(format) == format && sink_takes_cuda(context) &&
           encoder_shares_gpu(wiring->device);
}

int wire_twins(AVFilterGraph *graph, LinkOperations *operations, AVBufferRef *device, bool is_usable)
{
    Wiring wiring = {.operations = operations, .device = device};
    int status = flow_create(&wiring.flow, graph, device);
    Node *end = wiring.flow.nodes + wiring.flow.count;
    for (Node *node = wiring.flow.nodes; node < end; node++) {
        const StockPlace *place = node->moves ? our_filter(node->context)->as_stock : NULL;
        node->only_takes = place ? place->twin->traits & UPLOADS : is_usable && is_cuda_sink(&wiring, node->context);
        wiring.resizes |= place && place->resizes;
    }
    flow_trace(&wiring.flow);
    for (Node *node = wiring.flow.nodes; status >= 0 && node < end; node++)
        status = node->gives_gpu || node->moves ? wire(&wiring, node, is_usable) : 0;
    av_free(wiring.flow.nodes);
    return status;
}
