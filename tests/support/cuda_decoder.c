/* Preloaded into ffmpeg, this makes every decoder give CUDA frames, as NVDEC does and the emulator cannot. */
#include <dlfcn.h>

#include <libavcodec/avcodec.h>
#include <libavutil/hwcontext.h>

/* Frames keep it alive. The tool decodes one video in these tests. */
static AVBufferRef *pool;

__attribute__((destructor)) static void release_pool(void)
{
    av_buffer_unref(&pool);
}

static int make_pool(const AVFrame *like)
{
    AVBufferRef *device = NULL;
    av_buffer_unref(&pool);
    const int status = av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0);
    pool = status < 0 ? NULL : av_hwframe_ctx_alloc(device);
    av_buffer_unref(&device);
    if (!pool)
        return AVERROR_EXTERNAL;
    AVHWFramesContext *frames = (AVHWFramesContext *)pool->data;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = like->format;
    frames->width = like->width;
    frames->height = like->height;
    return av_hwframe_ctx_init(pool);
}

static int upload(int status, AVFrame *frame)
{
    if (status < 0 || !frame->width)
        return status;
    const AVHWFramesContext *frames = pool ? (AVHWFramesContext *)pool->data : NULL;
    if ((!frames || frames->width != frame->width || frames->height != frame->height) && (status = make_pool(frame)) < 0)
        return status;
    AVFrame *uploaded = av_frame_alloc();
    if ((status = uploaded ? av_hwframe_get_buffer(pool, uploaded, 0) : AVERROR(ENOMEM)) >= 0 &&
        (status = av_hwframe_transfer_data(uploaded, frame, 0)) >= 0 &&
        (status = av_frame_copy_props(uploaded, frame)) >= 0) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, uploaded);
    }
    av_frame_free(&uploaded);
    return status;
}

int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
    __typeof__(avcodec_receive_frame) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    return upload(original(avctx, frame), frame);
}

#ifdef AV_CODEC_RECEIVE_FRAME_FLAG_SYNCHRONOUS
int avcodec_receive_frame_flags(AVCodecContext *avctx, AVFrame *frame, unsigned flags)
{
    __typeof__(avcodec_receive_frame_flags) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    return upload(original(avctx, frame, flags), frame);
}
#endif
