#include "graph.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

void graph_close(Graph *graph)
{
    avfilter_graph_free(&graph->graph);
}

static void release_graph(void *graph)
{
    graph_close(graph);
}

Graph *new_graph(void)
{
    keep_kernels_loaded();
    Graph *graph = scratch(sizeof(*graph));
    at_test_end(release_graph, graph);
    return graph;
}

static int add_source(Graph *graph, const AVFrame *frame, const AVFilterInOut *end)
{
    const int index = graph->source_count++;
    const AVRational time_base = graph->time_bases[index].den ? graph->time_bases[index] : (AVRational){1, 25};
    AVFilterContext *source = avfilter_graph_alloc_filter(graph->graph, avfilter_get_by_name("buffer"), "in");
    AVBufferSrcParameters *parameters = av_buffersrc_parameters_alloc();
    int status = source && parameters ? 0 : AVERROR(ENOMEM);
    if (status >= 0) {
        parameters->format = frame->format;
        parameters->width = frame->width;
        parameters->height = frame->height;
        parameters->sample_aspect_ratio = frame->sample_aspect_ratio;
        parameters->time_base = time_base;
        parameters->frame_rate = av_inv_q(time_base);
        parameters->hw_frames_ctx = frame->hw_frames_ctx;
#if LIBAVFILTER_VERSION_MAJOR >= 10
        parameters->color_space = frame->colorspace;
        parameters->color_range = frame->color_range;
#endif
#if LIBAVFILTER_VERSION_MAJOR >= 11
        parameters->side_data = frame->side_data;
        parameters->nb_side_data = frame->nb_side_data;
#endif
        status = av_buffersrc_parameters_set(source, parameters);
    }
    av_free(parameters);
    graph->sources[index] = source;
    if (status < 0 || (status = avfilter_init_str(source, NULL)) < 0)
        return status;
    return avfilter_link(source, 0, end->filter_ctx, end->pad_idx);
}

static int add_sink(Graph *graph, const AVFilterInOut *end)
{
    const bool is_kept = graph->sink_count < GRAPH_MAX_OUTPUTS;
    AVFilterContext *unwatched;
    AVFilterContext **sink = is_kept ? &graph->sinks[graph->sink_count++] : &unwatched;
    const int status = avfilter_graph_create_filter(sink, avfilter_get_by_name(is_kept ? "buffersink" : "nullsink"),
                                                    "out", NULL, NULL, graph->graph);
    return status < 0 ? status : avfilter_link(end->filter_ctx, end->pad_idx, *sink, 0);
}

int graph_open(Graph *graph, const char *description, AVFrame *const *first)
{
    if (!(graph->graph = avfilter_graph_alloc()))
        return AVERROR(ENOMEM);
    graph->graph->nb_threads = 1;
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    int status = avfilter_graph_parse2(graph->graph, description, &inputs, &outputs);
    for (unsigned i = 0; status >= 0 && graph->device && i < graph->graph->nb_filters; i++)
        graph->graph->filters[i]->hw_device_ctx = av_buffer_ref(graph->device);
    for (const AVFilterInOut *end = inputs; status >= 0 && end; end = end->next)
        status = add_source(graph, first[graph->source_count], end);
    for (const AVFilterInOut *end = outputs; status >= 0 && end; end = end->next)
        status = add_sink(graph, end);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return status < 0 ? status : avfilter_graph_config(graph->graph, NULL);
}

int graph_send(Graph *graph, int input, const AVFrame *frame)
{
    const int status = av_buffersrc_add_frame_flags(graph->sources[input], (AVFrame *)frame,
                                                    AV_BUFFERSRC_FLAG_KEEP_REF | AV_BUFFERSRC_FLAG_NO_CHECK_FORMAT);
    return status == AVERROR_EOF ? 0 : status;
}

int graph_collect(Graph *graph, int output, Frames *frames)
{
    for (;;) {
        AVFrame *frame = av_frame_alloc();
        const int status = frame ? av_buffersink_get_frame(graph->sinks[output], frame) : AVERROR(ENOMEM);
        if (status < 0) {
            av_frame_free(&frame);
            return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
        }
        keep_frame(frame);
        CHECK(frames->count < GRAPH_MAX_FRAMES);
        frames->at[frames->count++] = frame;
    }
}

int graph_command(Graph *graph, const char *target, const char *command, const char *value)
{
    return avfilter_graph_send_command(graph->graph, target, command, value, NULL, 0, 0);
}

int run_graph(Graph *graph, AVFrame *const *inputs, int stride, int count, Frames *outputs)
{
    int status = 0;
    for (int n = 0; status >= 0 && n < count; n++) {
        for (int i = 0; status >= 0 && i < graph->source_count; i++) {
            AVFrame numbered = *inputs[n * stride + i];
            numbered.extended_data = numbered.data;
            numbered.pts = n;
            status = graph_send(graph, i, &numbered);
        }
        if (status >= 0)
            status = graph_collect(graph, 0, outputs);
    }
    for (int i = 0; status >= 0 && i < graph->source_count; i++)
        status = av_buffersrc_close(graph->sources[i], count, 0);
    return status < 0 ? status : graph_collect(graph, 0, outputs);
}

Graph *opened_graph(const char *description, AVFrame *const *first)
{
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, description, first));
    return graph;
}

Frames *outputs_for(Graph *graph, AVFrame *const *inputs, int stride, int count)
{
    Frames *outputs = scratch(sizeof(*outputs));
    CHECK_OK(run_graph(graph, inputs, stride, count, outputs));
    CHECK_EQUAL(outputs->count, count);
    return outputs;
}

Frames *filtered_frames(const char *description, AVFrame *const *inputs, int stride, int count)
{
    return outputs_for(opened_graph(description, inputs), inputs, stride, count);
}

Frames *all_to_host(Frames *frames)
{
    for (int i = 0; i < frames->count; i++)
        frames->at[i] = to_host(frames->at[i]);
    return frames;
}

AVFrame *next_output(Graph *graph, const AVFrame *input)
{
    Frames outputs = {0};
    CHECK_OK(graph_send(graph, 0, input));
    CHECK_OK(graph_collect(graph, 0, &outputs));
    CHECK_EQUAL(outputs.count, 1);
    return to_host(outputs.at[0]);
}

AVFrame *filtered_from(const char *description, AVFrame *const *inputs)
{
    Graph *graph = opened_graph(description, inputs);
    AVFrame *result = to_host(outputs_for(graph, inputs, 0, 1)->at[0]);
    graph_close(graph);
    return result;
}

AVFrame *filtered(const char *description, AVFrame *input)
{
    return filtered_from(description, &input);
}

void check_refused_at(const char *file, int line, const char *description, AVFrame *const *inputs, const char *message)
{
    clear_log();
    Graph *graph = new_graph();
    Frames outputs = {0};
    if (graph_open(graph, description, inputs) >= 0 && run_graph(graph, inputs, 0, 1, &outputs) >= 0)
        fail_at(file, line, "%s was not refused", description);
    graph_close(graph);
    if (!logged(message))
        fail_at(file, line, "%s did not say '%s'", description, message);
}

void check_refused_at_set_up(const char *description, AVFrame *const *inputs, const char *message)
{
    trying("%s", description);
    clear_log();
    CHECK(graph_open(new_graph(), description, inputs) < 0);
    if (!logged(message))
        FAIL("it did not say '%s'", message);
}

void require_filter(const char *name)
{
    if (!avfilter_get_by_name(name))
        skip(text("this FFmpeg has no %s filter", name));
}
