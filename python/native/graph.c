/* PyAV's graphs take neither a graph's text, nor CUDA frames, nor a device. */
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/mem.h>

#include "native.h"
#include "video/video.h"

struct Graph {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    Video input;
    AVBufferRef *frames;
};

static int add_source(Graph *graph, const AVFrame *first, const Timing *timing)
{
    graph->source = avfilter_graph_alloc_filter(graph->graph, avfilter_get_by_name("buffer"), "in");
    AVBufferSrcParameters *parameters = graph->source ? av_buffersrc_parameters_alloc() : NULL;
    if (!parameters)
        return AVERROR(ENOMEM);
    parameters->format = first->format;
    parameters->width = first->width;
    parameters->height = first->height;
    parameters->sample_aspect_ratio = first->sample_aspect_ratio;
    parameters->color_space = first->colorspace;
    parameters->color_range = first->color_range;
    parameters->hw_frames_ctx = first->hw_frames_ctx;
    parameters->time_base = timing->time_base;
    parameters->frame_rate = timing->rate;
    AVFrameSideData *matrix = av_frame_get_side_data(first, AV_FRAME_DATA_DISPLAYMATRIX);
    parameters->side_data = &matrix;
    parameters->nb_side_data = matrix != NULL;
    const int status = av_buffersrc_parameters_set(graph->source, parameters);
    av_free(parameters);
    return status < 0 ? status : avfilter_init_str(graph->source, NULL);
}

static int add_filters(Graph *graph, const char *filters, const AVFrame *first, const Timing *timing)
{
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    int status = avfilter_graph_parse2(graph->graph, filters, &inputs, &outputs);
    if (status >= 0 && (!inputs || inputs->next || !outputs || outputs->next)) {
        av_log(NULL, AV_LOG_ERROR, "The filters must have one input and one output.\n");
        status = AVERROR(EINVAL);
    }
    if (status >= 0 && (status = add_source(graph, first, timing)) >= 0 &&
        (status = avfilter_graph_create_filter(&graph->sink, avfilter_get_by_name("buffersink"), "out", NULL, NULL,
                                               graph->graph)) >= 0 &&
        (status = avfilter_link(graph->source, 0, inputs->filter_ctx, inputs->pad_idx)) >= 0)
        status = avfilter_link(outputs->filter_ctx, outputs->pad_idx, graph->sink, 0);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return status;
}

static int build(Graph *graph, AVBufferRef *device, const char *filters, const AVFrame *first, const Timing *timing)
{
    graph->input = video_of_frame(first);
    if (!(graph->graph = avfilter_graph_alloc()) || av_buffer_replace(&graph->frames, first->hw_frames_ctx) < 0)
        return AVERROR(ENOMEM);
    /* Otherwise each open video would start a thread for each core. */
    graph->graph->nb_threads = 1;
    int status = add_filters(graph, filters, first, timing);
    for (unsigned i = 0; status >= 0 && i < graph->graph->nb_filters; i++)
        status = av_buffer_replace(&graph->graph->filters[i]->hw_device_ctx, device);
    return status < 0 ? status : avfilter_graph_config(graph->graph, NULL);
}

int cuvf_python_graph_create(Graph **graph, AVBufferRef *device, const char *filters, const AVFrame *first,
                             Timing *timing)
{
    if (!(*graph = av_mallocz(sizeof(**graph))))
        return AVERROR(ENOMEM);
    const int status = build(*graph, device, filters, first, timing);
    if (status < 0)
        cuvf_python_graph_free(graph);
    else
        *timing = (Timing){av_buffersink_get_time_base((*graph)->sink), av_buffersink_get_frame_rate((*graph)->sink)};
    return status;
}

static bool fits(const Graph *graph, const AVFrame *frame)
{
    const Video video = video_of_frame(frame);
    const Video *input = &graph->input;
    const bool same_pool = graph->frames ? frame->hw_frames_ctx && frame->hw_frames_ctx->data == graph->frames->data
                                         : !frame->hw_frames_ctx;
    return same_pool && video.format == input->format && video.width == input->width && video.height == input->height &&
           video.matrix == input->matrix && video.range == input->range && video.transfer == input->transfer;
}

int cuvf_python_graph_push(Graph *graph, const AVFrame *frame)
{
    if (frame && !fits(graph, frame))
        return GRAPH_NEEDS_REBUILD;
    const int status = av_buffersrc_write_frame(graph->source, frame);
    return status == AVERROR_EOF ? GRAPH_TOOK_FRAME : FFMIN(status, GRAPH_TOOK_FRAME);
}

int cuvf_python_graph_pull(Graph *graph, AVFrame *frame)
{
    const int status = av_buffersink_get_frame(graph->sink, frame);
    if (status == AVERROR_EOF)
        return GRAPH_ENDED;
    return status >= 0 ? GRAPH_GAVE_FRAME : status == AVERROR(EAGAIN) ? GRAPH_WANTS_FRAME : status;
}

void cuvf_python_graph_free(Graph **graph)
{
    if (!*graph)
        return;
    avfilter_graph_free(&(*graph)->graph);
    av_buffer_unref(&(*graph)->frames);
    av_freep(graph);
}
