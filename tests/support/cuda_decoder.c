/* Preloaded into ffmpeg, this makes every decoder give CUDA frames, as NVDEC does and the emulator cannot. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <libavcodec/avcodec.h>
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>

/* Frames keep it alive. The tool decodes one video in these tests. */
static AVBufferRef *pool;

static void release_pool(void)
{
    av_buffer_unref(&pool);
}

static int make_pool(const AVCodecContext *decoder, const AVFrame *like)
{
    AVBufferRef *device = NULL;
    av_buffer_unref(&pool);
    const int status = decoder->hw_device_ctx ? av_buffer_replace(&device, decoder->hw_device_ctx)
                                              : av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0);
    pool = status < 0 ? NULL : av_hwframe_ctx_alloc(device);
    av_buffer_unref(&device);
    if (!pool)
        return AVERROR_EXTERNAL;
    atexit(release_pool);
    AVHWFramesContext *frames = (AVHWFramesContext *)pool->data;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = like->format;
    frames->width = like->width;
    frames->height = like->height;
    return av_hwframe_ctx_init(pool);
}

/* The 4:2:0 frame's samples in the layout that NVDEC gives. */
static AVFrame *as_surface(const AVFrame *frame)
{
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(frame->format);
    AVFrame *surface = av_frame_alloc();
    uint16_t *row = av_calloc(frame->width, sizeof(*row));
    if (!surface || !row)
        abort();
    surface->format = from->comp[0].depth > 8 ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12;
    surface->width = frame->width;
    surface->height = frame->height;
    if (av_frame_get_buffer(surface, 0) < 0)
        abort();
    memset(surface->buf[0]->data, 0, surface->buf[0]->size);
    for (int c = 0; c < 3; c++) {
        const int width = AV_CEIL_RSHIFT(frame->width, c > 0);
        for (int y = 0; y < AV_CEIL_RSHIFT(frame->height, c > 0); y++) {
            av_read_image_line2(row, (const uint8_t **)frame->data, frame->linesize, from, 0, y, c, width, 0, 2);
            av_write_image_line2(row, surface->data, surface->linesize, av_pix_fmt_desc_get(surface->format), 0, y, c,
                                 width, 2);
        }
    }
    av_free(row);
    return surface;
}

static int upload(const AVCodecContext *decoder, int status, AVFrame *frame)
{
    if (status < 0 || !frame->width)
        return status;
    AVFrame *surface = as_surface(frame);
    AVFrame *uploaded = av_frame_alloc();
    const AVHWFramesContext *frames = pool ? (AVHWFramesContext *)pool->data : NULL;
    if (!frames || frames->width != frame->width || frames->height != frame->height ||
        (decoder->hw_device_ctx && decoder->hw_device_ctx->data != frames->device_ref->data))
        status = make_pool(decoder, surface);
    if (status >= 0 && (status = uploaded ? av_hwframe_get_buffer(pool, uploaded, 0) : AVERROR(ENOMEM)) >= 0 &&
        (status = av_hwframe_transfer_data(uploaded, surface, 0)) >= 0 &&
        (status = av_frame_copy_props(uploaded, frame)) >= 0) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, uploaded);
    }
    av_frame_free(&uploaded);
    av_frame_free(&surface);
    return status;
}

int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
    __typeof__(avcodec_receive_frame) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    return upload(avctx, original(avctx, frame), frame);
}

#ifdef AV_CODEC_RECEIVE_FRAME_FLAG_SYNCHRONOUS
int avcodec_receive_frame_flags(AVCodecContext *avctx, AVFrame *frame, unsigned flags)
{
    __typeof__(avcodec_receive_frame_flags) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    return upload(avctx, original(avctx, frame, flags), frame);
}
#endif
