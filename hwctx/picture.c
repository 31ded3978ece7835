#include "picture.h"

#include <libavutil/hwcontext.h>

#include "video/layout.h"

#define USUAL_ROW_ALIGNMENT 512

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
    PlaneSizes sizes = {0};
    Layout layout;
    layout_of(format, &layout);
    for (int i = 0; i < 4 && layout.components[i].step; i++) {
        const bool is_chroma = i == 1 || i == 2;
        const int plane = layout.components[i].plane;
        const int bytes = AV_CEIL_RSHIFT(width, is_chroma * layout.chroma_shift_x) * layout.components[i].step;
        sizes.count = FFMAX(sizes.count, plane + 1);
        sizes.row_bytes[plane] = FFMAX(sizes.row_bytes[plane], bytes);
        sizes.rows[plane] = AV_CEIL_RSHIFT(height, is_chroma * layout.chroma_shift_y);
    }
    return sizes;
}

size_t picture_bytes(enum AVPixelFormat format, int width, int height)
{
    const PlaneSizes sizes = plane_sizes(format, width, height);
    size_t bytes = 0;
    for (int i = 0; i < sizes.count; i++)
        bytes += (size_t)FFALIGN(sizes.row_bytes[i], USUAL_ROW_ALIGNMENT) * sizes.rows[i];
    return bytes;
}
