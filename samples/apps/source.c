#include "source.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/hwcontext.h>

/* AV_CUDA_USE_PRIMARY_CONTEXT: the context of the CUDA runtime, and so of inference libraries. */
#define PRIMARY_CONTEXT 1

int source_open(Source *source, const char *path, const char *filters)
{
    const AVCodec *codec;
    *source = (Source){.filters = filters};
    int status = av_hwdevice_ctx_create(&source->device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, PRIMARY_CONTEXT);
    if (status < 0 || (status = avformat_open_input(&source->file, path, NULL, NULL)) < 0 ||
        (status = avformat_find_stream_info(source->file, NULL)) < 0 ||
        (status = av_find_best_stream(source->file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0)) < 0)
        return status;
    source->stream = source->file->streams[status];

    /* A decoder that has a device uses it if it can, and falls back on software. cuvf's filters take either. */
    if (!(source->packet = av_packet_alloc()) || !(source->decoder = avcodec_alloc_context3(codec)) ||
        !(source->decoder->hw_device_ctx = av_buffer_ref(source->device)))
        return AVERROR(ENOMEM);
    source->decoder->pkt_timebase = source->stream->time_base;
    status = avcodec_parameters_to_context(source->decoder, source->stream->codecpar);
    return status < 0 ? status : avcodec_open2(source->decoder, codec, NULL);
}

static int decode(Source *source, AVFrame *frame)
{
    int status;
    while ((status = avcodec_receive_frame(source->decoder, frame)) == AVERROR(EAGAIN)) {
        status = av_read_frame(source->file, source->packet);
        if (status == AVERROR_EOF)
            status = avcodec_send_packet(source->decoder, NULL);
        else if (status >= 0 && source->packet->stream_index == source->stream->index)
            status = avcodec_send_packet(source->decoder, source->packet);
        av_packet_unref(source->packet);
        if (status < 0)
            return status;
    }
    frame->pts = frame->best_effort_timestamp;
    return status;
}

static int add_input(Source *source, const AVFrame *first)
{
    source->input = avfilter_graph_alloc_filter(source->graph, avfilter_get_by_name("buffer"), "in");
    AVBufferSrcParameters *parameters = source->input ? av_buffersrc_parameters_alloc() : NULL;
    if (!parameters)
        return AVERROR(ENOMEM);
    parameters->format = first->format;
    parameters->width = first->width;
    parameters->height = first->height;
    parameters->sample_aspect_ratio = first->sample_aspect_ratio;
    parameters->hw_frames_ctx = first->hw_frames_ctx;
    parameters->time_base = source->stream->time_base;
    parameters->frame_rate = av_guess_frame_rate(source->file, source->stream, NULL);
#if LIBAVFILTER_VERSION_MAJOR >= 10
    parameters->color_space = first->colorspace;
    parameters->color_range = first->color_range;
#endif
    const int status = av_buffersrc_parameters_set(source->input, parameters);
    av_free(parameters);
    return status < 0 ? status : avfilter_init_str(source->input, NULL);
}

static int add_filters(Source *source)
{
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    int status = avfilter_graph_parse2(source->graph, source->filters, &inputs, &outputs);
    if (status >= 0 && (!inputs || !outputs || inputs->next || outputs->next)) {
        av_log(NULL, AV_LOG_ERROR, "The graph must have one input and one output.\n");
        status = AVERROR(EINVAL);
    }
    if (status >= 0 && (status = avfilter_link(source->input, 0, inputs->filter_ctx, inputs->pad_idx)) >= 0)
        status = avfilter_link(outputs->filter_ctx, outputs->pad_idx, source->output, 0);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return status;
}

static int make_graph(Source *source, const AVFrame *first)
{
    int status = (source->graph = avfilter_graph_alloc()) ? add_input(source, first) : AVERROR(ENOMEM);
    if (status < 0 ||
        (status = avfilter_graph_create_filter(&source->output, avfilter_get_by_name("buffersink"), "out", NULL, NULL,
                                               source->graph)) < 0 ||
        (status = add_filters(source)) < 0)
        return status;
    /* Software frames are uploaded to this device. */
    for (unsigned i = 0; i < source->graph->nb_filters; i++) {
        if ((status = av_buffer_replace(&source->graph->filters[i]->hw_device_ctx, source->device)) < 0)
            return status;
    }
    return avfilter_graph_config(source->graph, NULL);
}

static int feed_graph(Source *source, AVFrame *frame)
{
    int status = decode(source, frame);
    if (status == AVERROR_EOF)
        return source->graph ? av_buffersrc_add_frame(source->input, NULL) : AVERROR_INVALIDDATA;
    if (status >= 0 && !source->graph)
        status = make_graph(source, frame);
    return status < 0 ? status : av_buffersrc_add_frame(source->input, frame);
}

int source_read(Source *source, AVFrame *frame)
{
    av_frame_unref(frame);
    int status = source->graph ? 0 : feed_graph(source, frame);
    while (status >= 0 && (status = av_buffersink_get_frame(source->output, frame)) == AVERROR(EAGAIN))
        status = feed_graph(source, frame);
    return status;
}

void source_close(Source *source)
{
    avfilter_graph_free(&source->graph);
    avcodec_free_context(&source->decoder);
    av_packet_free(&source->packet);
    avformat_close_input(&source->file);
    av_buffer_unref(&source->device);
}

int exit_status(int status)
{
    if (status < 0)
        fprintf(stderr, "Failed: %s\n", av_err2str(status));
    return status < 0;
}
