#include "gpu.h"

#include <pthread.h>

#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>

#include "hwctx/emulator/control.h"
#include "hwctx/picture.h"
#include "hwctx/pool.h"
#include "plugin/quirks.h"
#include "video/layout.h"

#define POOL_MARGIN 8

AVBufferRef *test_device(void)
{
    AVBufferRef *device;
    CHECK_OK(gpu_device_default(&device, 0, NULL));
    return device;
}

static GpuStream keeper;

static void close_keeper(void)
{
    gpu_stream_close(&keeper);
}

static void open_keeper(void)
{
    if (!is_emulated() && gpu_stream_open(&keeper, test_device(), 0, NULL) >= 0)
        atexit(close_keeper);
}

void keep_kernels_loaded(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_keeper);
}

static void unref(void *buffer)
{
    av_buffer_unref((AVBufferRef **)&buffer);
}

AVBufferRef *new_device(int ordinal, int flags)
{
    AVBufferRef *device;
    CHECK_OK(driver_load(NULL));
    CHECK_OK(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA, text("%d", ordinal), NULL, flags));
    at_test_end(unref, device);
    return device;
}

const char *native_format(int index)
{
    AVHWFramesConstraints *constraints = av_hwdevice_get_hwframe_constraints(test_device(), NULL);
    CHECK(constraints);
    const bool has_every_format = stock_is_newer_than_twins();
    const char *name = NULL;
    for (const enum AVPixelFormat *format = constraints->valid_sw_formats; *format != AV_PIX_FMT_NONE; format++) {
        if ((has_every_format ? is_plain_to_kernels(*format)
                              : !(av_pix_fmt_desc_get(*format)->flags & AV_PIX_FMT_FLAG_HWACCEL)) &&
            !index--)
            name = av_get_pix_fmt_name(*format);
    }
    av_hwframe_constraints_free(&constraints);
    return name;
}

bool is_native(const char *format)
{
    for (int i = 0; native_format(i); i++) {
        if (av_get_pix_fmt(native_format(i)) == av_get_pix_fmt(format))
            return true;
    }
    return false;
}

/* Not av_hwframe_transfer_data(), which loses the last chroma row of an odd height. */
static void copy_planes(AVFrame *to, const AVFrame *from)
{
    const AVFrame *on_gpu = to->hw_frames_ctx ? to : from;
    const AVBufferRef *device = gpu_frames_device(on_gpu->hw_frames_ctx);
    const enum AVPixelFormat format = frame_sample_format(from);
    CHECK_OK(gpu_device_enter(device, NULL));
    int status = 0;
    for (int i = 0; status >= 0 && i < av_pix_fmt_count_planes(format); i++) {
        const CUDA_MEMCPY2D copy = {
            .srcMemoryType = from == on_gpu ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
            .srcHost = from->data[i],
            .srcDevice = (CUdeviceptr)from->data[i],
            .srcPitch = from->linesize[i],
            .dstMemoryType = to == on_gpu ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
            .dstHost = to->data[i],
            .dstDevice = (CUdeviceptr)to->data[i],
            .dstPitch = to->linesize[i],
            .WidthInBytes = av_image_get_linesize(format, from->width, i),
            .Height = AV_CEIL_RSHIFT(from->height, i % 3 ? av_pix_fmt_desc_get(format)->log2_chroma_h : 0)};
        status = DRIVER_CALL(NULL, cuMemcpy2DAsync, &copy, gpu_device_stream(device));
    }
    if (status >= 0 && from == on_gpu)
        status = DRIVER_CALL(NULL, cuStreamSynchronize, gpu_device_stream(device));
    CHECK_OK(gpu_device_leave(status, NULL));
    CHECK_OK(av_frame_copy_props(to, from));
}

static AVFrame *allocate(AVBufferRef *device, const AVFrame *like, int margin)
{
    AVBufferRef *pool = av_hwframe_ctx_alloc(device);
    CHECK(pool);
    AVHWFramesContext *frames = (AVHWFramesContext *)pool->data;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = like->format;
    frames->width = FFALIGN(like->width, 2) + margin;
    frames->height = FFALIGN(like->height, 2) + POOL_MARGIN;
    AVFrame *frame = keep_frame(av_frame_alloc());
    const int status = av_hwframe_ctx_init(pool) < 0 ? AVERROR(EINVAL) : av_hwframe_get_buffer(pool, frame, 0);
    av_buffer_unref(&pool);
    CHECK_OK(status);
    CHECK_OK(poison_frame(frame));
    frame->width = like->width;
    frame->height = like->height;
    return frame;
}

AVFrame *to_device(AVBufferRef *device, const AVFrame *frame)
{
    AVFrame *result = allocate(device, frame, POOL_MARGIN);
    copy_planes(result, frame);
    return result;
}

AVFrame *to_gpu(const AVFrame *frame)
{
    return to_device(test_device(), frame);
}

AVFrame *to_gpu_unaligned(const AVFrame *frame)
{
    AVFrame *result = allocate(test_device(), frame, 64);
    const int bytes = frame_depth(frame) > 8 ? 2 : 1;
    for (int i = 0; i < av_pix_fmt_count_planes(frame->format); i++) {
        result->data[i] += (ptrdiff_t)(2 * i + 1) * bytes;
        result->linesize[i] = av_image_get_linesize(frame->format, frame->width, i) + (2 * i + 3) * bytes;
    }
    copy_planes(result, frame);
    return result;
}

AVFrame *to_host(AVFrame *frame)
{
    if (!frame->hw_frames_ctx)
        return frame;
    AVFrame *result = new_frame(av_get_pix_fmt_name(frame_sample_format(frame)), frame->width, frame->height);
    copy_planes(result, frame);
    return result;
}

bool is_wrapped(void)
{
    const char *wrapper = getenv("CUVF_TEST_WRAPPER");
    return wrapper && *wrapper;
}

bool is_emulated(void)
{
    return driver_function(EMULATOR_COUNT);
}

static void *required_function(const char *name)
{
    if (!is_emulated())
        skip("needs the emulator");
    return driver_function(name);
}

void emulator_configure(const char *settings)
{
    ((EmulatorConfigure *)required_function(EMULATOR_CONFIGURE))(settings);
}

long emulator_count(const char *what)
{
    return ((EmulatorCount *)required_function(EMULATOR_COUNT))(what);
}
