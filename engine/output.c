#include "output.h"

#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>

#include "gpu_filter.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

/* Decoders pad their pools to whole coding blocks. */
#define MAX_POOL_PADDING 128

static int check_output_format(const GpuFilter *gpu, enum AVPixelFormat format)
{
    const enum AVPixelFormat nearest = stored_format(format);
    if (nearest == format || gpu->filter.as_stock || gpu_format_is_native(format))
        return 0;
    return FILTER_ERROR(gpu, "This FFmpeg's CUDA frames cannot hold %s: use format=%s, or hwdownload_cuvf=format=%s.",
                        av_get_pix_fmt_name(format), av_get_pix_fmt_name(nearest), av_get_pix_fmt_name(format));
}

/* Before FFmpeg 9.0, planes overlap in a pool whose size is not whole chroma. A decoder's pool may have no buffers. */
static bool can_borrow_pool(const GpuFilter *gpu, AVBufferRef *pool, const Video *video)
{
    const AVHWFramesContext *frames = pool ? (const AVHWFramesContext *)pool->data : NULL;
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(video->format);
    if (!frames || frames->device_ref->data != gpu->stream.device->data || frames->sw_format != video->format ||
        frames->width < video->width || frames->width > video->width + MAX_POOL_PADDING ||
        frames->height < video->height || frames->height > video->height + MAX_POOL_PADDING ||
        frames->width % (1 << descriptor->log2_chroma_w) || frames->height % (1 << descriptor->log2_chroma_h))
        return false;
    AVFrame *trial = av_frame_alloc();
    const bool has_buffers = trial && av_hwframe_get_buffer(pool, trial, 0) >= 0 && trial->data[0];
    av_frame_free(&trial);
    return has_buffers;
}

static int choose_pool(GpuFilter *gpu, const Video *video, AVBufferRef *similar, LinkInfo *output)
{
    AVBufferRef *device = gpu->stream.device;
    int status = check_picture(gpu, "output", video->format, video->width, video->height);
    if (status < 0 || (status = check_output_format(gpu, video->format)) < 0)
        return status;
    /* The filters after a stock upload have been set up for its pool. */
    if (gpu->filter.as_stock && gpu->filter.as_stock->output.frames)
        status = av_buffer_replace(&gpu->pool, gpu->filter.as_stock->output.frames);
    else if (type_of(gpu)->needs & OUTPUT_LIKE_INPUT
                 ? can_borrow_pool(gpu, similar, video)
                 : gpu_pool_fits(similar, device, video->format, video->width, video->height))
        status = av_buffer_replace(&gpu->pool, similar);
    else
        status = gpu_pool_create(&gpu->pool, device, video->format, video->width, video->height, gpu->filter.log);

    output->frames = gpu->pool;
    output->width = video->width;
    output->height = video->height;
    output->aspect = video->aspect;
    output->matrix = video->matrix;
    output->range = video->range;
    gpu->link = *output;
    return status;
}

Video resized_video(const GpuFilter *gpu, const Video *in, int width, int height)
{
    Video out = *in;
    out.width = width;
    out.height = height;
    if (!gpu->filter.as_stock && video_matrix(&out) != video_matrix(in))
        out.matrix = video_matrix(in);
    return out;
}

int output_configure(GpuFilter *gpu, const Video *video, const LinkInfo *similar, LinkInfo *output)
{
    AVBufferRef *pool = NULL;
    if (similar) {
        const Video given = {.format = link_sample_format(similar), .width = similar->width, .height = similar->height};
        const int status =
            importer_pool(&gpu->inputs[gpu->lead].importer, &gpu->stream, similar->frames, &given, &pool);
        if (status < 0)
            return status;
    }
    return choose_pool(gpu, video, pool, output);
}

int output_update(GpuFilter *gpu, const Video *video, AVBufferRef *similar)
{
    LinkInfo link = gpu->link;
    if (link.width == video->width && link.height == video->height && gpu_frames_format(gpu->pool) == video->format)
        return 0;
    const int status = choose_pool(gpu, video, similar, &link);
    return status < 0 ? status : filter_update_output(&gpu->filter, &link);
}

int output_follow_size(GpuFilter *gpu, const Video *video)
{
    if (gpu->link.width == video->width && gpu->link.height == video->height)
        return 0;
    gpu->link.width = video->width;
    gpu->link.height = video->height;
    gpu->link.aspect = video->aspect;
    return filter_update_output(&gpu->filter, &gpu->link);
}

int frame_describe(const GpuFilter *gpu, AVFrame *frame, const AVFrame *like, const Video *video)
{
    const int status = av_frame_copy_props(frame, like);
    video_tag_frame(video, frame);
    if (video->width != like->width || video->height != like->height)
        drop_stale_side_data(gpu, frame, side_data_depends_on_size);
    return status;
}

void frame_redescribe(const GpuFilter *gpu, AVFrame *frame, const Video *video)
{
    video_tag_frame(video, frame);
    if (video->width == frame->width && video->height == frame->height)
        return;
    frame->width = video->width;
    frame->height = video->height;
    /* av_frame_copy_props() leaves this out, for twins too. */
    av_frame_remove_side_data(frame, AV_FRAME_DATA_PANSCAN);
    drop_stale_side_data(gpu, frame, side_data_depends_on_size);
}

int frame_like(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *like, const Video *video, AVFrame **frame)
{
    *frame = filter_new_frame(&gpu->filter);
    int status = gpu_pool_fill(pool, video->width, video->height, frame, gpu->filter.log);
    if (status < 0 || (status = frame_describe(gpu, *frame, like, video)) < 0)
        av_frame_free(frame);
    return status;
}
