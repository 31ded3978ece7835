#include "disguise.h"

#include <string.h>

#include "hwctx/pool.h"
#include "stored_format.h"

/* A buffer whose opaque pointer is this variable's address holds the CUDA frame. */
static char marker;

static void free_hidden(void *opaque, uint8_t *data)
{
    (void)opaque;
    av_frame_free(&(AVFrame *){(AVFrame *)data});
}

static int copy(Disguiser *disguiser, const Pass *pass, const AVFrame *frame, AVFrame **copied, void *log)
{
    GpuStream *stream = &disguiser->stream;
    AVBufferRef *device = gpu_frames_device(frame->hw_frames_ctx);
    const Video *video = &pass->out;
    int status = stream->device ? 0 : gpu_stream_open_borrowing(stream, device, log);
    if (status >= 0)
        status = gpu_pool_update(&disguiser->pool, device, video->format, video->width, video->height, log);
    /* The decoder's own stream needs no fences. */
    if (status < 0 || (status = gpu_pool_get(disguiser->pool, video->width, video->height, copied, log)) < 0 ||
        (status = gpu_begin_on(stream, gpu_device_stream(device))) < 0)
        return status;
    const GpuPicture from = gpu_picture_of(frame);
    const GpuPicture to = gpu_picture_of(*copied);
    return gpu_end(stream, pass_run(&disguiser->runner, stream, pass, &from, &to));
}

/* The planes' addresses stay the GPU's, so that the tool can crop by moving them. */
static void take_planes(AVFrame *frame, const AVFrame *from, AVBufferRef *buffer)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(frame->buf); i++)
        av_buffer_unref(&frame->buf[i]);
    av_buffer_unref(&frame->hw_frames_ctx);
    memcpy(frame->data, from->data, sizeof(frame->data));
    memcpy(frame->linesize, from->linesize, sizeof(frame->linesize));
    frame->buf[0] = buffer;
    frame->width = from->width;
    frame->height = from->height;
}

/* A semi-planar frame has its chroma addresses again where the planar format has a third plane. */
static void show_as(AVFrame *frame, enum AVPixelFormat format)
{
    frame->format = format;
    if (!frame->data[2]) {
        frame->data[2] = frame->data[1];
        frame->linesize[2] = frame->linesize[1];
    }
}

int disguise_frame(Disguiser *disguiser, AVFrame *frame, enum AVPixelFormat format, bool crops, void *log)
{
    Video video = video_of_frame(frame);
    video.matrix = AVCOL_SPC_BT709;
    video.range = AVCOL_RANGE_MPEG;
    if (!crops) {
        video.width = frame->width;
        video.height = frame->height;
    }
    Pass pass;
    pass_start(&pass, &video);
    pass.left = crops ? (int)frame->crop_left : 0;
    pass.top = crops ? (int)frame->crop_top : 0;
    pass.out.format = held_format(format);
    pass.dither = false;

    AVFrame *hidden = NULL;
    const int status = copy(disguiser, &pass, frame, &hidden, log);
    AVBufferRef *buffer =
        status < 0 ? NULL : av_buffer_create((uint8_t *)hidden, sizeof(*hidden), free_hidden, &marker, 0);
    if (!buffer) {
        av_frame_free(&hidden);
        return status < 0 ? status : AVERROR(ENOMEM);
    }
    take_planes(frame, hidden, buffer);
    show_as(frame, format);
    if (crops)
        frame->crop_left = frame->crop_top = frame->crop_right = frame->crop_bottom = 0;
    return 0;
}

int disguise_remove(AVFrame **frame)
{
    AVFrame *shown = *frame;
    if (!shown->buf[0] || av_buffer_get_opaque(shown->buf[0]) != &marker)
        return 0;
    const AVFrame *hidden = (const AVFrame *)shown->buf[0]->data;
    Layout layout;
    layout_of(shown->format, &layout);
    const size_t moved = (uintptr_t)shown->data[0] - (uintptr_t)hidden->data[0];
    const size_t left = moved % hidden->linesize[0] / layout.bytes;
    const size_t top = moved / hidden->linesize[0];

    AVFrame *real = av_frame_clone(hidden);
    const int status = real ? av_frame_copy_props(real, shown) : AVERROR(ENOMEM);
    if (status >= 0) {
        real->width = shown->width + (int)left;
        real->height = shown->height + (int)top;
        real->crop_left = left;
        real->crop_top = top;
        real->crop_right = real->crop_bottom = 0;
    } else {
        av_frame_free(&real);
    }
    av_frame_free(frame);
    *frame = real;
    return status;
}

void disguiser_free(Disguiser *disguiser)
{
    pass_runner_free(&disguiser->runner, &disguiser->stream);
    gpu_stream_close(&disguiser->stream);
    av_buffer_unref(&disguiser->pool);
}
