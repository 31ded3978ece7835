#include "self_check.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "descriptor.h"
#include "link_operations.h"
#include "private_graph.h"
#include "stock.h"

#define MARKER_PTS 7
#define MARKER_RATE 13

static bool accessors_read_our_structs(void)
{
    const PrivatePad pads[] = {{.name = "first", .type = AVMEDIA_TYPE_DATA},
                               {.name = "second", .type = AVMEDIA_TYPE_SUBTITLE}};
    const PrivateFilter filter = {.input_count = 3, .output_count = 5};
    return avfilter_pad_get_name((const AVFilterPad *)pads, 1) == pads[1].name &&
           avfilter_pad_get_type((const AVFilterPad *)pads, 1) == pads[1].type &&
           avfilter_filter_pad_count((const AVFilter *)&filter, 0) == 3 &&
           avfilter_filter_pad_count((const AVFilter *)&filter, 1) == 5;
}

static const PrivateFilter *shaped(const char *name, int inputs, int outputs)
{
    const PrivateFilter *filter = private_filter(stock()->avfilter_get_by_name(name));
    return filter && filter->input_count == inputs && filter->output_count == outputs ? filter : NULL;
}

/* Only which fields are set is compared. Nothing is called yet. */
static bool stock_filters_fit_our_structs(void)
{
    const PrivateFilter *null = shaped("null", 1, 1);
    const PrivateFilter *source = shaped("buffer", 0, 1);
    const PrivateFilter *sink = shaped("buffersink", 1, 0);
    const PrivateFilter *format = shaped("format", 1, 1);
    const PrivateFilter *download = shaped("hwdownload", 1, 1);
    const PrivateFilter *scale = shaped("scale", 1, 1);
    return null && !null->preinit && !null->init && !null->uninit && !null->state_size && !null->command &&
           !null->activate && null->query_kind == QUERY_PASSTHROUGH && !null->outputs[0].configure &&

           source && source->init && source->uninit && source->state_size > 0 && source->outputs[0].configure &&

           sink && sink->activate && sink->state_size > 0 && !sink->inputs[0].receive &&

           format && format->init && format->query.context && !format->activate &&
           !(format->internal_flags & SETS_OWN_FRAMES_CONTEXT) &&
           (format->query_kind == QUERY_CONTEXT || (HAS_LINK_COLOUR && format->query_kind == QUERY_CONFIGURATIONS)) &&

           (!download || (download->internal_flags & SETS_OWN_FRAMES_CONTEXT && download->inputs[0].receive)) &&
           (!scale || scale->command) && request_donor();
}

/* A filter that changes the frame rate and holds one frame until its input ends. */
typedef struct Probe {
    Filter filter;
    AVFrame *held;
} Probe;

static int probe_offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)filter;
    offer_format(inputs, AV_PIX_FMT_GRAY8);
    offer_format(output, AV_PIX_FMT_GRAY8);
    return 0;
}

static int probe_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    (void)filter;
    output->frame_rate.num = inputs[0].frame_rate.num * MARKER_RATE;
    return 0;
}

static int probe_receive(Filter *filter, int input, AVFrame *frame)
{
    ((Probe *)filter)->held = frame;
    return input;
}

static int probe_request(Filter *filter)
{
    AVFrame *held = ((Probe *)filter)->held;
    if (!filter_input_ended(filter, 0))
        return filter_request(filter, 0);
    if (filter_input_end(filter, 0) != MARKER_PTS + 1)
        return AVERROR_BUG;
    ((Probe *)filter)->held = NULL;
    return held && filter_send(filter, 0, held) >= 0 ? AVERROR_EOF : AVERROR_BUG;
}

static void probe_uninit(Filter *filter)
{
    av_frame_free(&((Probe *)filter)->held);
}

static bool frame_passes(AVFilterContext *source, AVFilterContext *sink, AVFrame *frame)
{
    frame->format = AV_PIX_FMT_GRAY8;
    frame->width = frame->height = 1;
    frame->pts = MARKER_PTS;
    if (av_buffersink_get_frame_rate(sink).num != MARKER_RATE || av_frame_get_buffer(frame, 0) < 0 ||
        av_buffersrc_add_frame(source, frame) < 0 || av_buffersink_get_frame(sink, frame) != AVERROR(EAGAIN) ||
        !av_buffersrc_get_nb_failed_requests(source) || av_buffersrc_close(source, MARKER_PTS + 1, 0) < 0 ||
        av_buffersink_get_frame(sink, frame) < 0 || frame->pts != MARKER_PTS)
        return false;
    av_frame_unref(frame);
    return av_buffersink_get_frame(sink, frame) == AVERROR_EOF;
}

static bool probe_filter_runs(void)
{
    static const FilterOps ops = {.uninit = probe_uninit,
                                  .offer = probe_offer,
                                  .configure = probe_configure,
                                  .receive = probe_receive,
                                  .request = probe_request};
    static const FilterType type = {.name = "cuvf_probe", .size = sizeof(Probe), .ops = &ops};
    Descriptor descriptor;
    descriptor_build(&descriptor, &type);

    AVFilterContext *source;
    AVFilterContext *probe;
    AVFilterContext *sink;
    AVFrame *frame = av_frame_alloc();
    AVFilterGraph *graph = private_graph();
    const bool passed =
        frame && graph && private_graph_add(graph, "buffer", ANY_SOURCE ":frame_rate=1", &source) >= 0 &&
        avfilter_graph_create_filter(&probe, descriptor_filter(&descriptor), "cuvf", NULL, NULL, graph) >= 0 &&
        private_graph_add(graph, "buffersink", NULL, &sink) >= 0 &&
        private_graph_chain((AVFilterContext *[]){source, probe, sink, NULL}) >= 0 && frame_passes(source, sink, frame);
    avfilter_graph_free(&graph);
    av_frame_free(&frame);
    return passed;
}

const char *self_check_layout(void)
{
    if (!accessors_read_our_structs())
        return "pad layout";
    return stock_filters_fit_our_structs() ? NULL : "filter layout";
}

const char *self_check_behaviour(void)
{
    return probe_filter_runs() ? NULL : "trial graph";
}
