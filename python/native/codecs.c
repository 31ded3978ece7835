/* The fields of frames, decoders and encoders that PyAV does not show. */
#include <libavutil/pixdesc.h>

#include "hwctx/abilities.h"
#include "hwctx/picture.h"
#include "hwctx/pool.h"
#include "native.h"
#include "video/matrix.h"

/* What stays true of a picture after a model has worked on it. */
static const enum AVFrameSideDataType lasting[] = {
    AV_FRAME_DATA_DISPLAYMATRIX, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL};

void cuvf_python_frame_facts(const AVFrame *frame, FrameFacts *facts)
{
    const Video video = video_of_frame(frame);
    const bool is_hdr = video.transfer == AVCOL_TRC_SMPTE2084 || video.transfer == AVCOL_TRC_ARIB_STD_B67 ||
                        av_frame_get_side_data(frame, AV_FRAME_DATA_DOVI_METADATA);
    *facts = (FrameFacts){video.width,  video.height,
                          video.aspect, frame->format == AV_PIX_FMT_CUDA,
                          is_hdr,       av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX)};
}

void cuvf_python_frame_set_aspect(AVFrame *frame, int numerator, int denominator)
{
    frame->sample_aspect_ratio = (AVRational){numerator, denominator};
}

static bool has_nvdec(const AVCodec *codec)
{
    const AVCodecHWConfig *config;
    for (int i = 0; (config = avcodec_get_hw_config(codec, i)); i++) {
        if (config->device_type == AV_HWDEVICE_TYPE_CUDA && config->methods & AV_CODEC_HW_CONFIG_METHOD_HW_DEVICE_CTX)
            return true;
    }
    return false;
}

int cuvf_python_decoder_prepare(AVCodecContext *decoder, const AVCodecContext *like, AVBufferRef *device)
{
    if (!has_nvdec(decoder->codec) || !gpu_can_decode(NULL, like->codec_id, like->pix_fmt, like->width, like->height))
        return false;
    AVCodecParameters *parameters = avcodec_parameters_alloc();
    int status = parameters ? avcodec_parameters_from_context(parameters, like) : AVERROR(ENOMEM);
    if (status >= 0)
        status = avcodec_parameters_to_context(decoder, parameters);
    avcodec_parameters_free(&parameters);
    decoder->pkt_timebase = like->pkt_timebase;
    decoder->thread_count = 1;
    return status < 0 || (status = av_buffer_replace(&decoder->hw_device_ctx, device)) < 0 ? status : true;
}

int cuvf_python_decoder_drain(AVCodecContext *decoder, AVFrame *frame)
{
    int status = avcodec_is_open(decoder) ? avcodec_send_packet(decoder, NULL) : AVERROR_EOF;
    if (avcodec_is_open(decoder) && (status >= 0 || status == AVERROR_EOF || status == AVERROR(EAGAIN)))
        status = avcodec_receive_frame(decoder, frame);
    return status >= 0 ? true : status == AVERROR_EOF ? false : status;
}

int cuvf_python_pool_create(AVBufferRef **pool, AVBufferRef *device, const char *format, int width, int height)
{
    const enum AVPixelFormat wanted = av_get_pix_fmt(format);
    const int status = gpu_formats_load(device);
    if (status < 0)
        return status;
    return gpu_pool_create(pool, device, gpu_format_is_native(wanted) ? wanted : AV_PIX_FMT_YUV444P16, width, height,
                           NULL);
}

static Video tags_like(const AVFrame *like)
{
    Video tags = {.matrix = AVCOL_SPC_BT709,
                  .range = AVCOL_RANGE_MPEG,
                  .primaries = AVCOL_PRI_BT709,
                  .transfer = AVCOL_TRC_BT709,
                  .siting = AVCHROMA_LOC_LEFT};
    if (!like)
        return tags;
    const Video source = video_of_frame(like);
    tags.primaries = source.primaries;
    tags.transfer = source.transfer;
    if (video_matrix(&source) != AVCOL_SPC_RGB && matrix_from_rgb(video_matrix(&source), &(Matrix){0})) {
        tags.matrix = video_matrix(&source);
        tags.range = video_is_full_range(&source) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    } else if (source.primaries == AVCOL_PRI_BT2020) {
        tags.matrix = AVCOL_SPC_BT2020_NCL;
    }
    return tags;
}

static void tag_as_readers_assume(Video *tags, Coding coding, int height)
{
    if (coding != CODING_TAGGED)
        tags->range = coding == CODING_JPEG ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (coding == CODING_UNTAGGED)
        tags->matrix =
            video_matrix(&(Video){.format = AV_PIX_FMT_YUV420P, .height = height, .matrix = AVCOL_SPC_UNSPECIFIED});
    if (coding == CODING_BT601 || coding == CODING_JPEG)
        tags->matrix = AVCOL_SPC_BT470BG;
    if (coding == CODING_JPEG)
        tags->siting = AVCHROMA_LOC_CENTER;
}

static int copy_lasting(AVFrameSideData ***entries, int *count, const AVFrame *from)
{
    int status = 0;
    for (size_t i = 0; from && status >= 0 && i < FF_ARRAY_ELEMS(lasting); i++) {
        const AVFrameSideData *entry = av_frame_get_side_data(from, lasting[i]);
        if (entry)
            status = av_frame_side_data_clone(entries, count, entry, 0);
    }
    return status;
}

int cuvf_python_frame_prepare(AVFrame *frame, AVBufferRef *pool, const AVFrame *like, const FrameFacts *shape,
                              Coding coding)
{
    AVFrame *made;
    const int status = gpu_pool_get(pool, shape->width, shape->height, &made, NULL);
    if (status < 0)
        return status;
    av_frame_move_ref(frame, made);
    av_frame_free(&made);
    Video tags = tags_like(like);
    tags.aspect = shape->aspect;
    tag_as_readers_assume(&tags, coding, shape->height);
    if (av_pix_fmt_desc_get(gpu_frames_format(pool))->flags & AV_PIX_FMT_FLAG_RGB) {
        tags.matrix = AVCOL_SPC_RGB;
        tags.range = AVCOL_RANGE_JPEG;
    }
    video_tag_frame(&tags, frame);
    return copy_lasting(&frame->side_data, &frame->nb_side_data, like);
}

int cuvf_python_encoder_prepare(AVCodecContext *encoder, const AVFrame *first)
{
    encoder->width = first->width;
    encoder->height = first->height;
    encoder->pix_fmt = first->format;
    encoder->sample_aspect_ratio = first->sample_aspect_ratio;
    encoder->colorspace = first->colorspace;
    encoder->color_range = first->color_range;
    encoder->color_primaries = first->color_primaries;
    encoder->color_trc = first->color_trc;
    encoder->chroma_sample_location = first->chroma_location;
    encoder->flags |= AV_CODEC_FLAG_FRAME_DURATION;
    const int status = av_buffer_replace(&encoder->hw_frames_ctx, first->hw_frames_ctx);
    return status < 0 ? status : copy_lasting(&encoder->decoded_side_data, &encoder->nb_decoded_side_data, first);
}
