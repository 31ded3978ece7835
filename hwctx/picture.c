#include "picture.h"

#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

GpuPicture gpu_picture_of(const AVFrame *frame)
{
    GpuPicture picture = {.format = frame_sample_format(frame), .width = frame->width, .height = frame->height};
    for (int i = 0; i < 4; i++) {
        picture.planes[i] = (DeviceAddress)frame->data[i];
        picture.pitches[i] = frame->linesize[i];
    }
    return picture;
}

bool frame_is_decoder_surface(const AVFrame *frame)
{
    const AVBufferRef *buffer = frame->buf[0];
    return (uintptr_t)frame->data[0] - (uintptr_t)buffer->data >= buffer->size;
}

AVBufferRef *gpu_frames_device(const AVBufferRef *frames)
{
    return ((const AVHWFramesContext *)frames->data)->device_ref;
}

enum AVPixelFormat gpu_frames_format(const AVBufferRef *frames)
{
    return ((const AVHWFramesContext *)frames->data)->sw_format;
}

PlaneSizes plane_sizes(enum AVPixelFormat format, int width, int height)
{
    PlaneSizes sizes = {.count = av_pix_fmt_count_planes(format)};
    av_image_fill_linesizes(sizes.row_bytes, format, width);
    const int chroma_shift = av_pix_fmt_desc_get(format)->log2_chroma_h;
    for (int i = 0; i < sizes.count; i++)
        sizes.rows[i] = i == 1 || i == 2 ? AV_CEIL_RSHIFT(height, chroma_shift) : height;
    return sizes;
}
