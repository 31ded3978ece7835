#include "video.h"

#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>

#include "layout.h"

#define MAX_SD_ROWS 576

enum AVPixelFormat frame_sample_format(const AVFrame *frame)
{
    return frame->hw_frames_ctx ? ((const AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format : frame->format;
}

Video video_of_frame(const AVFrame *frame)
{
    return (Video){.format = frame_sample_format(frame),
                   .width = frame->width - (int)(frame->crop_left + frame->crop_right),
                   .height = frame->height - (int)(frame->crop_top + frame->crop_bottom),
                   .aspect = frame->sample_aspect_ratio,
                   .matrix = frame->colorspace,
                   .range = frame->color_range,
                   .primaries = frame->color_primaries,
                   .transfer = frame->color_trc,
                   .siting = frame->chroma_location};
}

bool frame_is_visible(const AVFrame *frame)
{
    const size_t width = frame->width;
    const size_t height = frame->height;
    return frame->crop_left < width && frame->crop_right < width - frame->crop_left && frame->crop_top < height &&
           frame->crop_bottom < height - frame->crop_top;
}

void video_tag_frame(const Video *video, AVFrame *frame)
{
    frame->sample_aspect_ratio = video->aspect;
    frame->colorspace = video->matrix;
    frame->color_range = video->range;
    frame->color_primaries = video->primaries;
    frame->color_trc = video->transfer;
    frame->chroma_location = video->siting;
    frame->crop_left = frame->crop_right = frame->crop_top = frame->crop_bottom = 0;
}

/* 4:4:4 planes can hold G, B and R, as NVDEC and NVENC have it. */
static bool can_hold_rgb(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format);
    return descriptor->nb_components >= 3 && !descriptor->log2_chroma_w;
}

enum AVColorSpace video_matrix(const Video *video)
{
    if (is_rgb_format(video->format))
        return AVCOL_SPC_RGB;
    if (video->matrix == AVCOL_SPC_UNSPECIFIED || video->matrix == AVCOL_SPC_RESERVED ||
        (video->matrix == AVCOL_SPC_RGB && !can_hold_rgb(video->format)))
        return video->height > MAX_SD_ROWS ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
    return video->matrix;
}

bool video_is_full_range(const Video *video)
{
    if (implies_full_range(video->format))
        return true;
    if (video->range != AVCOL_RANGE_UNSPECIFIED)
        return video->range == AVCOL_RANGE_JPEG;
    return video_matrix(video) == AVCOL_SPC_RGB || av_pix_fmt_desc_get(video->format)->nb_components == 1;
}

static enum AVColorSpace matrix_for_converted_rgb(const Video *out, const Video *in)
{
    Video untagged = *out;
    untagged.matrix = AVCOL_SPC_UNSPECIFIED;
    return in->primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL : video_matrix(&untagged);
}

enum AVColorSpace video_matrix_for_named_format(const Video *out, const Video *in, enum AVColorSpace matrix)
{
    return matrix == AVCOL_SPC_UNSPECIFIED && video_matrix(in) == AVCOL_SPC_RGB ? matrix_for_converted_rgb(out, in)
                                                                                : matrix;
}

void video_choose_colours(Video *out, const Video *in, enum AVColorSpace matrix, enum AVColorRange range)
{
    const bool from_rgb = video_matrix(in) == AVCOL_SPC_RGB;
    const bool stays_rgb =
        from_rgb && in->format == out->format && (matrix == AVCOL_SPC_UNSPECIFIED || matrix == AVCOL_SPC_RGB);
    if (is_rgb_format(out->format) || stays_rgb) {
        out->matrix = AVCOL_SPC_RGB;
        out->range = is_rgb_format(out->format) || video_is_full_range(in) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        return;
    }

    out->matrix = matrix == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : matrix;
    if (out->matrix == AVCOL_SPC_UNSPECIFIED && from_rgb)
        out->matrix = matrix_for_converted_rgb(out, in);
    else if (out->matrix == AVCOL_SPC_UNSPECIFIED &&
             (in->matrix == video_matrix(in) || video_matrix(out) != video_matrix(in)))
        out->matrix = video_matrix(in);

    out->range = without_implied_range(out->format) != out->format ? AVCOL_RANGE_JPEG : range;
    const bool full = !from_rgb && video_is_full_range(in);
    if (out->range == AVCOL_RANGE_UNSPECIFIED &&
        (in->range != AVCOL_RANGE_UNSPECIFIED || from_rgb || video_is_full_range(out) != full))
        out->range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}
