#include "encode.h"

#include <libavfilter/buffersink.h>

typedef struct Output {
    AVFormatContext *file;
    AVCodecContext *encoder;
    AVPacket *packet;
} Output;

static int open_encoder(Output *output, const Source *source, const AVFrame *first, const char *name)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = output->encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->width = first->width;
    encoder->height = first->height;
    encoder->pix_fmt = first->format;
    encoder->sample_aspect_ratio = first->sample_aspect_ratio;
    encoder->colorspace = first->colorspace;
    encoder->color_range = first->color_range;
    encoder->color_primaries = first->color_primaries;
    encoder->color_trc = first->color_trc;
    encoder->chroma_sample_location = first->chroma_location;
    encoder->time_base = av_buffersink_get_time_base(source->output);
    encoder->framerate = av_buffersink_get_frame_rate(source->output);
    if (output->file->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    const int status = av_buffer_replace(&encoder->hw_frames_ctx, first->hw_frames_ctx);
    return status < 0 ? status : avcodec_open2(encoder, codec, NULL);
}

static int open_file(Output *output, const char *path)
{
    AVStream *stream = avformat_new_stream(output->file, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = output->encoder->time_base;
    stream->avg_frame_rate = output->encoder->framerate;
    stream->sample_aspect_ratio = output->encoder->sample_aspect_ratio;
    int status = avcodec_parameters_from_context(stream->codecpar, output->encoder);
    if (status >= 0 && !(output->file->oformat->flags & AVFMT_NOFILE))
        status = avio_open(&output->file->pb, path, AVIO_FLAG_WRITE);
    return status < 0 ? status : avformat_write_header(output->file, NULL);
}

/* NULL flushes the encoder. */
static int write_frame(const Output *output, const AVFrame *frame)
{
    const AVCodecContext *encoder = output->encoder;
    AVPacket *packet = output->packet;
    int status = avcodec_send_frame(output->encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(output->encoder, packet)) >= 0) {
        if (!packet->duration && encoder->framerate.num)
            packet->duration = av_rescale_q(1, av_inv_q(encoder->framerate), encoder->time_base);
        av_packet_rescale_ts(packet, encoder->time_base, output->file->streams[0]->time_base);
        status = av_interleaved_write_frame(output->file, packet);
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

static int run(Output *output, Source *source, AVFrame *frame, const char *path, const char *encoder_name)
{
    int status = avformat_alloc_output_context2(&output->file, NULL, NULL, path);
    if (status < 0 || (status = source_read(source, frame)) < 0 ||
        (status = open_encoder(output, source, frame, encoder_name)) < 0 || (status = open_file(output, path)) < 0)
        return status;
    do {
        frame->pict_type = AV_PICTURE_TYPE_NONE; /* the encoder chooses */
    } while ((status = write_frame(output, frame)) >= 0 && (status = source_read(source, frame)) >= 0);
    if (status != AVERROR_EOF || (status = write_frame(output, NULL)) < 0 ||
        (status = av_write_trailer(output->file)) < 0)
        return status;
    return avio_closep(&output->file->pb);
}

int encode_all(Source *source, const char *path, const char *encoder_name)
{
    Output output = {.packet = av_packet_alloc()};
    AVFrame *frame = av_frame_alloc();
    const int status = output.packet && frame ? run(&output, source, frame, path, encoder_name) : AVERROR(ENOMEM);
    av_frame_free(&frame);
    av_packet_free(&output.packet);
    avcodec_free_context(&output.encoder);
    if (output.file)
        avio_closep(&output.file->pb);
    avformat_free_context(output.file);
    return status;
}
