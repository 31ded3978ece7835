#include "pool.h"

#include <stdatomic.h>

#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>

#include "picture.h"
#include "video/layout.h"

/* No GPU asks for rows aligned to more than this. */
#define MAX_ROW_ALIGNMENT 1024

/* Marks a pool as ours, by being its `free` callback. In any other, user_opaque belongs to the application. */
static void our_marker(AVHWFramesContext *frames)
{
    frames->user_opaque = NULL;
}

static atomic_bool native_formats[MAX_FORMATS];
static atomic_bool native_formats_known;

int gpu_formats_load(AVBufferRef *device)
{
    if (native_formats_known)
        return 0;
    AVHWFramesConstraints *constraints = av_hwdevice_get_hwframe_constraints(device, NULL);
    if (!constraints)
        return AVERROR(ENOMEM);
    for (const enum AVPixelFormat *format = constraints->valid_sw_formats; *format != AV_PIX_FMT_NONE; format++)
        native_formats[*format % MAX_FORMATS] = is_plain_to_kernels(*format);
    av_hwframe_constraints_free(&constraints);
    native_formats_known = true;
    return 0;
}

bool gpu_format_is_native(enum AVPixelFormat format)
{
    return format >= 0 && format < MAX_FORMATS && native_formats[format];
}

/* Before FFmpeg 9.0 the chroma planes of a pool with an odd height overlap. */
static void pad_to_whole_chroma(enum AVPixelFormat format, int *width, int *height)
{
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(format);
    *width = FFALIGN(*width, 1 << descriptor->log2_chroma_w);
    *height = FFALIGN(*height, 1 << descriptor->log2_chroma_h);
}

/* Only initialisation checks the format; frames are laid out, and copied, from whatever the context says later. So a
 * native format with the same chroma rows, and enough of them, stands in until then. */
static void stand_in_for_format(AVHWFramesContext *frames)
{
    const PlaneSizes sizes = plane_sizes(frames->sw_format, frames->width, frames->height);
    const bool half_rows = av_pix_fmt_desc_get(frames->sw_format)->log2_chroma_h;
    frames->sw_format = half_rows ? AV_PIX_FMT_NV12 : AV_PIX_FMT_0RGB32;
    frames->width = FFALIGN(sizes.row_bytes[0], MAX_ROW_ALIGNMENT) / (half_rows ? 1 : 4);
    int rows = 0;
    for (int i = 0; i < sizes.count; i++)
        rows += sizes.rows[i];
    frames->height = half_rows ? FFALIGN(rows * 2 / 3 + 1, 2) : rows;
}

int gpu_pool_create(AVBufferRef **pool, AVBufferRef *device, enum AVPixelFormat format, int width, int height,
                    void *log)
{
    pad_to_whole_chroma(format, &width, &height);
    AVBufferRef *created = gpu_formats_load(device) < 0 ? NULL : av_hwframe_ctx_alloc(device);
    if (!created)
        return AVERROR(ENOMEM);
    AVHWFramesContext *frames = (AVHWFramesContext *)created->data;
    frames->free = our_marker;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = format;
    frames->width = width;
    frames->height = height;
    if (!gpu_format_is_native(format))
        stand_in_for_format(frames);

    const int status = av_hwframe_ctx_init(created);
    if (status < 0) {
        av_log(log, AV_LOG_ERROR, "FFmpeg cannot make %dx%d %s CUDA frames: %s. Use a smaller size.\n", width, height,
               av_get_pix_fmt_name(format), av_err2str(status));
        av_buffer_unref(&created);
        return status;
    }
    frames->sw_format = format;
    frames->width = width;
    frames->height = height;
    av_buffer_unref(pool);
    *pool = created;
    return 0;
}

bool gpu_pool_is_ours(const AVBufferRef *pool)
{
    return pool && ((const AVHWFramesContext *)pool->data)->free == our_marker;
}

bool gpu_pool_fits(const AVBufferRef *pool, const AVBufferRef *device, enum AVPixelFormat format, int width, int height)
{
    const AVHWFramesContext *frames = pool ? (const AVHWFramesContext *)pool->data : NULL;
    pad_to_whole_chroma(format, &width, &height);
    return gpu_pool_is_ours(pool) && frames->device_ref->data == device->data && frames->sw_format == format &&
           frames->width == width && frames->height == height;
}

int gpu_pool_update(AVBufferRef **pool, AVBufferRef *device, enum AVPixelFormat format, int width, int height,
                    void *log)
{
    if (gpu_pool_fits(*pool, device, format, width, height))
        return 0;
    return gpu_pool_create(pool, device, format, width, height, log);
}

int gpu_pool_get(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log)
{
    *frame = av_frame_alloc();
    return gpu_pool_fill(pool, width, height, frame, log);
}

int gpu_pool_fill(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log)
{
    if (!*frame)
        return AVERROR(ENOMEM);
    const int status = av_hwframe_get_buffer(pool, *frame, 0);
    if (status < 0) {
        av_log(log, AV_LOG_ERROR,
               "Out of GPU memory for a %dx%d frame. Free some, or run fewer or smaller jobs at once.\n", width,
               height);
        av_frame_free(frame);
        return status;
    }
    (*frame)->width = width;
    (*frame)->height = height;
    return 0;
}

void gpu_pool_set_origin(AVBufferRef *pool, enum AVPixelFormat format)
{
    AVHWFramesContext *frames = (AVHWFramesContext *)pool->data;
    frames->user_opaque = (void *)av_pix_fmt_desc_get(format);
}

enum AVPixelFormat gpu_pool_origin(const AVBufferRef *pool)
{
    const AVHWFramesContext *frames = pool ? (const AVHWFramesContext *)pool->data : NULL;
    return gpu_pool_is_ours(pool) && frames->user_opaque ? av_pix_fmt_desc_get_id(frames->user_opaque)
                                                         : AV_PIX_FMT_NONE;
}

void gpu_pool_inherit_origin(AVBufferRef *pool, const AVBufferRef *from)
{
    const AVHWFramesContext *frames = (const AVHWFramesContext *)pool->data;
    if (gpu_pool_is_ours(pool) && !frames->user_opaque && gpu_pool_origin(from) != AV_PIX_FMT_NONE)
        gpu_pool_set_origin(pool, gpu_pool_origin(from));
}
