/* Kernels may load a row's padding with its last samples. With CUVF_TEST_PADDING set, this fills the padding on a real
 * GPU, which leaves compute-sanitizer's initcheck to watch the pictures themselves. */
#include <dlfcn.h>
#include <stdlib.h>

#include <libavfilter/buffersrc.h>
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>

#include "gpu.h"
#include "hwctx/memory.h"
#include "hwctx/pool.h"
#include "hwctx/upload.h"

#define POISON 0xA5

typedef int FillRows(CUdeviceptr address, size_t pitch, unsigned char value, size_t bytes, size_t rows,
                     CUstream stream);

bool is_padding_filled(void)
{
    return getenv("CUVF_TEST_PADDING") && !driver_problem() && !driver.emulated;
}

static int poison_rows(const GpuPicture *picture, bool with_samples, CUstream stream)
{
    FillRows *fill = driver_function("cuMemsetD2D8Async");
    const PlaneSizes sizes = plane_sizes(picture->format, picture->width, picture->height);
    int status = DRIVER_OK;
    for (int i = 0; status == DRIVER_OK && i < sizes.count; i++) {
        const int kept = with_samples ? 0 : sizes.row_bytes[i];
        if (kept < picture->pitches[i])
            status = fill(picture->planes[i] + kept, picture->pitches[i], POISON, picture->pitches[i] - kept,
                          sizes.rows[i], stream);
    }
    return driver_check(NULL, status, "cuMemsetD2D8Async");
}

static int poison_padding(const AVFrame *frame)
{
    const AVBufferRef *device = gpu_frames_device(frame->hw_frames_ctx);
    const GpuPicture picture = gpu_picture_of(frame);
    const int status = gpu_device_enter(device, NULL);
    return status < 0 ? status : gpu_device_leave(poison_rows(&picture, false, gpu_device_stream(device)), NULL);
}

/* Passes on the status of the call that made the frame. NVDEC's frames have no memory until they are mapped. */
static int poison_new_frame(int status, const AVFrame *frame)
{
    if (status < 0 || frame->format != AV_PIX_FMT_CUDA || !is_padding_filled() || frame_is_decoder_surface(frame))
        return status;
    return poison_padding(frame);
}

/* For the frames of stock filters. */
int av_hwframe_get_buffer(AVBufferRef *hwframe_ctx, AVFrame *frame, int flags)
{
    __typeof__(av_hwframe_get_buffer) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    return poison_new_frame(original(hwframe_ctx, frame, flags), frame);
}

/* FFmpeg copies whole rows out of a surface that NVDEC has mapped, and NVDEC leaves their padding unwritten. */
static int poison_surface(const AVFrame *frame)
{
    const bool is_mapped = frame && frame->format == AV_PIX_FMT_CUDA && frame_is_decoder_surface(frame);
    return is_mapped && is_padding_filled() ? poison_padding(frame) : 0;
}

/* The decoder's own copy. */
int av_frame_make_writable(AVFrame *frame)
{
    __typeof__(av_frame_make_writable) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    const int status = poison_surface(frame);
    return status < 0 ? status : original(frame);
}

/* Where the decoder lends its surfaces out. */
int av_buffersrc_add_frame_flags(AVFilterContext *buffer_src, AVFrame *frame, int flags)
{
    __typeof__(av_buffersrc_add_frame_flags) *original;
    *(void **)&original = dlsym(RTLD_NEXT, __func__);
    const int status = poison_surface(frame);
    return status < 0 ? status : original(buffer_src, frame, flags);
}

int poison_frame(const AVFrame *frame)
{
    if (!is_padding_filled())
        return 0;
    const AVBufferRef *device = gpu_frames_device(frame->hw_frames_ctx);
    const AVBufferRef *buffer = frame->buf[0];
    const int status = gpu_device_enter(device, NULL);
    if (status < 0)
        return status;
    return gpu_device_leave(
        DRIVER_CALL(NULL, cuMemsetD8Async, (CUdeviceptr)buffer->data, POISON, buffer->size, gpu_device_stream(device)),
        NULL);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__typeof__(gpu_pool_get) __wrap_gpu_pool_get;
__typeof__(gpu_pool_fill) __real_gpu_pool_fill, __wrap_gpu_pool_fill;
__typeof__(gpu_scratch_assign) __real_gpu_scratch_assign, __wrap_gpu_scratch_assign;
__typeof__(gpu_buffer_reserve) __real_gpu_buffer_reserve, __wrap_gpu_buffer_reserve;
__typeof__(gpu_upload_copy) __real_gpu_upload_copy, __wrap_gpu_upload_copy;

/* A picture of an odd size has more padding than its pool's frames. */
int __wrap_gpu_pool_fill(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log)
{
    int status = __real_gpu_pool_fill(pool, width, height, frame, log);
    if (status >= 0 && (status = poison_new_frame(status, *frame)) < 0)
        av_frame_free(frame);
    return status;
}

int __wrap_gpu_pool_get(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log)
{
    *frame = av_frame_alloc();
    return __wrap_gpu_pool_fill(pool, width, height, frame, log);
}

/* initcheck does not see a copy from another context as a write. */
int __wrap_gpu_upload_copy(GpuUpload *upload, const GpuPicture *to, const AVFrame *from)
{
    const int status = from->hw_frames_ctx && is_padding_filled() ? poison_rows(to, true, upload->stream.handle) : 0;
    return status < 0 ? status : __real_gpu_upload_copy(upload, to, from);
}

int __wrap_gpu_scratch_assign(GpuStream *stream, GpuScratch *scratch, GpuPicture *picture)
{
    const int status = __real_gpu_scratch_assign(stream, scratch, picture);
    /* A turned, subsampled picture may leave its last column of luma unused, and for 4:2:2 the right half. */
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(picture->format);
    GpuPicture used = *picture;
    if (format->log2_chroma_w || format->log2_chroma_h)
        used.width = FFMAX((used.width - 1) >> (format->log2_chroma_w > format->log2_chroma_h), 1);
    return status < 0 || !is_padding_filled() ? status : poison_rows(&used, false, stream->handle);
}

/* Only the caller knows where the rows are, so all of it is filled. */
int __wrap_gpu_buffer_reserve(GpuStream *stream, GpuBuffer *buffer, size_t size)
{
    const bool is_new = size > buffer->size;
    const int status = __real_gpu_buffer_reserve(stream, buffer, size);
    if (status < 0 || !is_new || !is_padding_filled())
        return status;
    return DRIVER_CALL(NULL, cuMemsetD8Async, buffer->address, POISON, size, stream->handle);
}
// NOLINTEND(bugprone-reserved-identifier)
