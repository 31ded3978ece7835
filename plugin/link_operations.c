#include "link_operations.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "private_graph.h"
#include "stock.h"
#include "twin.h"

const AVFilter *request_donor(void)
{
    static const char *const names[] = {"reverse", "tile", "thumbnail"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(names); i++) {
        const AVFilter *filter = stock()->avfilter_get_by_name(names[i]);
        if (filter && !private_filter(filter)->activate && private_filter(filter)->outputs[0].request)
            return filter;
    }
    return NULL;
}

int link_operations_create(LinkOperations **created)
{
    LinkOperations *s = *created = av_mallocz(sizeof(*s));
    if (!s || !(s->graph = private_graph()))
        return AVERROR(ENOMEM);
    int status = private_graph_add(s->graph, "buffer", ANY_SOURCE, &s->source);
    if (status < 0 || (status = private_graph_add(s->graph, "buffersink", NULL, &s->sink)) < 0)
        return status;
    return private_graph_add(s->graph, request_donor()->name, NULL, &s->requester);
}

void link_operations_free(LinkOperations **operations)
{
    if (!*operations)
        return;
    avfilter_graph_free(&(*operations)->graph);
    av_frame_free(&(*operations)->spare_frame);
    av_freep(operations);
}

LinkInfo link_read(LinkOperations *operations, AVFilterLink *link)
{
    AVFilterContext *sink = operations->sink;
    sink->inputs[0] = link;
    const LinkInfo info = {
        .width = link->w,
        .height = link->h,
        .format = link->format,
        .frames = av_buffersink_get_hw_frames_ctx(sink),
        .aspect = link->sample_aspect_ratio,
        .time_base = link->time_base,
        .frame_rate = av_buffersink_get_frame_rate(sink),
#if HAS_LINK_COLOUR
        .matrix = link->colorspace,
        .range = link->color_range,
#else
        .matrix = AVCOL_SPC_UNSPECIFIED,
        .range = AVCOL_RANGE_UNSPECIFIED,
#endif
    };
    sink->inputs[0] = NULL;
    return info;
}

int link_write(LinkOperations *operations, AVFilterLink *link, const LinkInfo *info)
{
    AVBufferSrcParameters *parameters = av_buffersrc_parameters_alloc();
    if (!parameters)
        return AVERROR(ENOMEM);
    parameters->width = info->width;
    parameters->height = info->height;
    parameters->time_base = info->time_base;
    parameters->hw_frames_ctx = info->frames;
    int status = av_buffersrc_parameters_set(operations->source, parameters);
    av_free(parameters);
    if (status < 0)
        return status;

    /* The parameters refuse 1/0, which stands for a variable rate. */
    void *options = operations->source->priv;
    *(AVRational *)((uint8_t *)options + av_opt_find(options, "frame_rate", NULL, 0, 0)->offset) = info->frame_rate;

    AVBufferRef *replaced = info->frames ? link_read(operations, link).frames : NULL;
    AVFilterContext *owner = link->src;
    link->src = operations->source;
    status = private_filter(link->src->filter)->outputs[0].configure(link);
    link->src = owner;
    av_buffer_unref(&replaced);

    link->sample_aspect_ratio = info->aspect;
#if HAS_LINK_COLOUR
    link->colorspace = info->matrix;
    link->color_range = info->range;
#endif
    return status;
}

/* "Unknown" comes first, so that it is what a link gets when nothing asks for more. */
static void describe_colours(AVBPrint *text, const FormatOffer *offer)
{
    const bool any_matrix = offer->matrix == AVCOL_SPC_UNSPECIFIED;
    av_bprintf(text, ":color_spaces=%s", av_color_space_name(offer->matrix));
    for (int matrix = 0; any_matrix && matrix < AVCOL_SPC_NB; matrix++) {
        /* FFmpeg 7.1 reads ycgco-re and ycgco-ro as ycgco, and then refuses the repetition. */
        if (matrix != AVCOL_SPC_UNSPECIFIED && matrix != AVCOL_SPC_RESERVED && av_color_space_name(matrix) &&
            av_color_space_from_name(av_color_space_name(matrix)) == matrix)
            av_bprintf(text, "|%s", av_color_space_name(matrix));
    }
    av_bprintf(text, ":color_ranges=%s%s", av_color_range_name(offer->range),
               offer->range == AVCOL_RANGE_UNSPECIFIED ? "|tv|pc" : "");
}

static int query_as(AVFilterContext *format, const AVFilterContext *owner, int input, void *inputs, void *outputs)
{
    AVFilterLink **own_inputs = format->inputs;
    AVFilterLink **own_outputs = format->outputs;
    format->inputs = owner->inputs + FFMAX(input, 0);
    format->outputs = owner->outputs;
    format->nb_inputs = input == THE_OUTPUT ? 0 : ((const Filter *)owner->priv)->inputs_agree ? owner->nb_inputs : 1;
    format->nb_outputs = input == THE_OUTPUT ? owner->nb_outputs : 0;
    if (inputs && input > 0)
        inputs = (void **)inputs + input;

    const PrivateFilter *type = private_filter(format->filter);
    const int status = type->query_kind == QUERY_CONTEXT ? type->query.context(format)
                                                         : type->query.configurations(format, inputs, outputs);
    format->inputs = own_inputs;
    format->outputs = own_outputs;
    format->nb_inputs = format->nb_outputs = 1;
    return status;
}

bool is_negotiated(const char *format_option)
{
    return av_opt_find((void *)&stock()->avfilter_get_by_name("format")->priv_class, format_option, NULL, 0,
                       AV_OPT_SEARCH_FAKE_OBJ);
}

int link_offer(AVFilterContext *context, const FormatOffer *offer, int input, void *inputs, void *outputs)
{
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (int i = 0; i < offer->format_count; i++)
        av_bprintf(&text, "%s%s", i ? "|" : "pix_fmts=", av_get_pix_fmt_name(offer->formats[i]));
    /* libavfilter ties together whatever is left unsaid, which suits only the first input and the output. */
    const FormatOffer anything = {.matrix = AVCOL_SPC_UNSPECIFIED, .range = AVCOL_RANGE_UNSPECIFIED};
    if (HAS_LINK_COLOUR && (offer->converts_colour || input > 0))
        describe_colours(&text, input > 0 ? &anything : offer);
    if (input > 0 && is_negotiated("alpha_modes"))
        av_bprintf(&text, ":alpha_modes=unspecified|straight|premultiplied");
    if (input > 0 && is_negotiated("chroma_locations"))
        av_bprintf(&text, ":chroma_locations=unspecified|left|center|topleft|top|bottomleft|bottom");

    AVFilterContext *format = NULL;
    AVFilterGraph *graph = ((Filter *)context->priv)->link_operations->graph;
    int status = av_bprint_is_complete(&text) ? private_graph_add(graph, "format", text.str, &format) : AVERROR(ENOMEM);
    if (status >= 0)
        status = query_as(format, context, input, inputs, outputs);
    avfilter_free(format);
    av_bprint_finalize(&text, NULL);
    return status;
}

static AVFilterContext *context_of(const Filter *filter)
{
    return filter->log;
}

int filter_update_output(Filter *filter, const LinkInfo *output)
{
    LinkInfo link = *output;
    if (filter->as_stock) {
        link.matrix = filter->as_stock->output.matrix;
        link.range = filter->as_stock->output.range;
    }
    int status = 0;
    for (int i = 0; status >= 0 && i < filter->output_count; i++)
        status = link_write(filter->link_operations, context_of(filter)->outputs[i], &link);
    return status;
}

int link_send(LinkOperations *operations, AVFilterLink *link, AVFrame *frame)
{
    AVFilterContext *source = operations->source;
    source->outputs[0] = link;
    const int status = av_buffersrc_add_frame_flags(source, frame, AV_BUFFERSRC_FLAG_NO_CHECK_FORMAT);
    source->outputs[0] = NULL;
    if (status >= 0)
        FFSWAP(AVFrame *, frame, operations->spare_frame);
    av_frame_free(&frame);
    return status;
}

/* Closing a source with this flag runs the graph that it says it is in. */
int graph_finish_work(AVFilterGraph *graph)
{
    LinkOperations *s;
    int status = link_operations_create(&s);
    if (status >= 0 && (status = avfilter_link(s->source, 0, s->sink, 0)) >= 0) {
        s->source->graph = graph;
        status = av_buffersrc_close(s->source, 0, AV_BUFFERSRC_FLAG_PUSH);
        s->source->graph = s->graph;
    }
    link_operations_free(&s);
    return status;
}

AVFrame *filter_new_frame(Filter *filter)
{
    AVFrame *frame = filter->link_operations->spare_frame;
    filter->link_operations->spare_frame = NULL;
    return frame ? frame : av_frame_alloc();
}

int filter_send(Filter *filter, int output, AVFrame *frame)
{
    filter->frames_sent++;
    AVFilterLink *link = context_of(filter)->outputs[output];
#if HAS_LINK_COLOUR
    /* A source gives an untagged frame its link's tags, which a stock filter would not. */
    if (filter->as_stock) {
        link->colorspace = AVCOL_SPC_UNSPECIFIED;
        link->color_range = AVCOL_RANGE_UNSPECIFIED;
        const int status = link_send(filter->link_operations, link, frame);
        link->colorspace = filter->as_stock->output.matrix;
        link->color_range = filter->as_stock->output.range;
        return status;
    }
#endif
    return link_send(filter->link_operations, link, frame);
}

int64_t filter_input_end(const Filter *filter, int input)
{
    return link_current_pts(context_of(filter)->inputs[input]);
}

int filter_close_output(Filter *filter, int64_t pts)
{
    AVFilterContext *source = filter->link_operations->source;
    int status = 0;
    for (int i = 0; status >= 0 && i < filter->output_count; i++) {
        source->outputs[0] = context_of(filter)->outputs[i];
        status = av_buffersrc_close(source, pts, 0);
    }
    source->outputs[0] = NULL;
    return status;
}

int filter_request(Filter *filter, int input)
{
    AVFilterContext *requester = filter->link_operations->requester;
    AVFilterLink *stub = &filter->link_operations->requester_output;
    stub->src = requester;
    requester->inputs[0] = context_of(filter)->inputs[input];
    const int status = private_filter(requester->filter)->outputs[0].request(stub);
    requester->inputs[0] = NULL;
    return status;
}

/* The scheduler delivers every queued frame before it calls the request callback, so the peek finds none. */
bool filter_input_ended(Filter *filter, int input)
{
    AVFilterContext *sink = filter->link_operations->sink;
    sink->inputs[0] = context_of(filter)->inputs[input];
    const int status =
        av_buffersink_get_frame_flags(sink, NULL, AV_BUFFERSINK_FLAG_NO_REQUEST | AV_BUFFERSINK_FLAG_PEEK);
    sink->inputs[0] = NULL;
    return status < 0 && status != AVERROR(EAGAIN);
}
