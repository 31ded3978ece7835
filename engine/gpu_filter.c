#include "gpu_filter.h"

#include <libavutil/hwcontext.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "hwctx/pool.h"
#include "plugin/frames.h"

/* Decoders pad their pools to whole coding blocks. */
#define MAX_POOL_PADDING 128

void offer_any_video(FormatOffer *offer)
{
    offer_format(offer, AV_PIX_FMT_CUDA);
    Layout layout;
    for (enum AVPixelFormat next = AV_PIX_FMT_NONE; (next = next_addressable_format(next, &layout)) != AV_PIX_FMT_NONE;)
        offer_format(offer, next);
}

int gpu_filter_offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)filter;
    offer_any_video(inputs);
    offer_format(output, AV_PIX_FMT_CUDA);
    return 0;
}

static int check_picture(const GpuFilter *gpu, const char *which, enum AVPixelFormat format, int width, int height)
{
    Layout layout;
    if (width < 1 || height < 1 || width > GPU_MAX_SIDE || height > GPU_MAX_SIDE)
        return FILTER_ERROR(gpu, "The %s size %dx%d is out of range: each side must be from 1 to %d.", which, width,
                            height, GPU_MAX_SIDE);
    if (!layout_of(format, &layout))
        return FILTER_ERROR(gpu, "The %s format %s is not supported: use 8- to 16-bit YUV or RGB, such as nv12.", which,
                            av_get_pix_fmt_name(format));
    return 0;
}

/* Returns 1 if the device will do, 0 if not, or an AVERROR. */
static int suits(const AVBufferRef *device, int ordinal, void *log)
{
    if (!gpu_device_is_cuda(device) || ordinal == ANY_GPU)
        return gpu_device_is_cuda(device);
    const int actual = gpu_device_ordinal(device, log);
    return actual < 0 ? actual : actual == ordinal;
}

static int choose_device(const Filter *filter, const LinkInfo *inputs, int ordinal, AVBufferRef **device)
{
    for (int i = 0; i <= filter->input_count; i++) {
        if (i == filter->input_count)
            *device = filter_user_device(filter);
        else
            *device = inputs[i].frames ? gpu_frames_device(inputs[i].frames) : NULL;
        const int verdict = suits(*device, ordinal, filter->log);
        if (verdict)
            return FFMIN(verdict, 0);
    }
    return gpu_device_default(device, FFMAX(ordinal, 0), filter->log);
}

static enum AVPixelFormat link_sample_format(const LinkInfo *link)
{
    return link->frames ? gpu_frames_format(link->frames) : link->format;
}

int gpu_filter_open(GpuFilter *gpu, const LinkInfo *inputs, int ordinal)
{
    const Filter *filter = &gpu->filter;
    int status = 0;
    for (int i = 0; status >= 0 && i < filter->input_count; i++) {
        if (inputs[i].format == AV_PIX_FMT_CUDA && !inputs[i].frames)
            return FILTER_ERROR(gpu,
                                "The input has CUDA frames but no frames context: set hw_frames_ctx on its source.");
        status = check_picture(gpu, "input", link_sample_format(&inputs[i]), inputs[i].width, inputs[i].height);
    }
    AVBufferRef *device;
    if (status < 0 || gpu->stream.device || (status = choose_device(filter, inputs, ordinal, &device)) < 0)
        return status;
    if (!gpu->importers && !(gpu->importers = av_calloc(filter->input_count, sizeof(*gpu->importers))))
        return AVERROR(ENOMEM);
    status = gpu_stream_open(&gpu->stream, device, gpu->priority, filter->log);
    return status < 0 ? status : gpu_formats_load(device);
}

Video input_video(const LinkInfo *input)
{
    const Video video = {.format = link_sample_format(input),
                         .width = input->width,
                         .height = input->height,
                         .aspect = input->aspect,
                         .matrix = input->matrix,
                         .range = input->range,
                         .primaries = AVCOL_PRI_UNSPECIFIED,
                         .transfer = AVCOL_TRC_UNSPECIFIED};
    return input->frames ? video : stored_video(&video, stored_format(video.format));
}

int gpu_filter_input_pool(GpuFilter *gpu, int index, const LinkInfo *input, AVBufferRef **pool)
{
    const Video video = {.format = link_sample_format(input), .width = input->width, .height = input->height};
    return importer_pool(&gpu->importers[index], &gpu->stream, input->frames, &video, pool);
}

static int check_output_format(const GpuFilter *gpu, enum AVPixelFormat format)
{
    const enum AVPixelFormat nearest = stored_format(format);
    if (nearest == format || gpu_format_is_native(format))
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

int gpu_filter_configure_output(GpuFilter *gpu, const Video *video, AVBufferRef *similar, LinkInfo *output)
{
    AVBufferRef *device = gpu->stream.device;
    int status = check_picture(gpu, "output", video->format, video->width, video->height);
    if (status < 0 || (status = check_output_format(gpu, video->format)) < 0)
        return status;
    if (gpu->in_place ? can_borrow_pool(gpu, similar, video)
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

int gpu_filter_update_output(GpuFilter *gpu, const Video *video, AVBufferRef *similar)
{
    LinkInfo link = gpu->link;
    if (link.width == video->width && link.height == video->height && gpu_frames_format(gpu->pool) == video->format)
        return 0;
    const int status = gpu_filter_configure_output(gpu, video, similar, &link);
    return status < 0 ? status : filter_update_output(&gpu->filter, &link);
}

static int check_frame(const GpuFilter *gpu, const AVFrame *frame)
{
    const size_t width = frame->width;
    const size_t height = frame->height;
    const int status = check_picture(gpu, "input", frame_sample_format(frame), frame->width, frame->height);
    if (status < 0)
        return status;
    if (frame->crop_left >= width || frame->crop_right >= width - frame->crop_left || frame->crop_top >= height ||
        frame->crop_bottom >= height - frame->crop_top)
        return FILTER_ERROR(gpu, "A frame's crop fields leave nothing of its %zux%zu picture.", width, height);
    if (frame->hw_frames_ctx && frame->format != AV_PIX_FMT_CUDA)
        return FILTER_ERROR(gpu, "Got a %s frame: download it first.", av_get_pix_fmt_name(frame->format));
    return 0;
}

int gpu_filter_import(GpuFilter *gpu, int input, AVFrame **frame)
{
    const int status = check_frame(gpu, *frame);
    if (status >= 0)
        return importer_run(&gpu->importers[input], &gpu->stream, gpu->priority, frame);
    av_frame_free(frame);
    return status;
}

int gpu_filter_new_frame(GpuFilter *gpu, const AVFrame *like, const Video *video, AVFrame **frame)
{
    int status = gpu_pool_get(gpu->pool, video->width, video->height, frame, gpu->filter.log);
    if (status < 0 || (status = av_frame_copy_props(*frame, like)) < 0)
        av_frame_free(frame);
    else
        video_tag_frame(video, *frame);
    return status;
}

int gpu_filter_configure_in_place(GpuFilter *gpu, const LinkInfo *input, LinkInfo *output)
{
    const Video video = input_video(input);
    AVBufferRef *pool;
    const int status = gpu_filter_input_pool(gpu, 0, input, &pool);
    gpu->in_place = true;
    return status < 0 ? status : gpu_filter_configure_output(gpu, &video, pool, output);
}

static bool is_writable(AVFrame *frame)
{
    return av_frame_is_writable(frame) && !frame_is_decoder_surface(frame);
}

static int copy_visible_part(GpuFilter *gpu, const AVFrame *frame, const Video *video, AVFrame **copy)
{
    int status = gpu_filter_new_frame(gpu, frame, video, copy);
    if (status < 0 || (status = gpu_begin(&gpu->stream)) < 0)
        return status;
    if (video->width != frame->width || video->height != frame->height)
        frame_drop_side_data(*copy, side_data_depends_on_size);
    Pass pass = pass_copying_frame(frame, video);
    const GpuPicture from = gpu_picture_of(frame);
    const GpuPicture to = gpu_picture_of(*copy);
    return gpu_end(&gpu->stream, pass_run(&gpu->copier, &gpu->stream, &pass, &from, &to));
}

static int adopt(GpuFilter *gpu, AVFrame **frame, bool to_write)
{
    AVFrame *given = *frame;
    const Video video = video_of_frame(given);
    int status = gpu_filter_update_output(gpu, &video, given->hw_frames_ctx);
    if (status >= 0 && given->hw_frames_ctx->data == gpu->pool->data && video.width == given->width &&
        video.height == given->height && (!to_write || is_writable(given)))
        return 0;
    *frame = NULL;
    if (status >= 0 && (status = copy_visible_part(gpu, given, &video, frame)) < 0)
        av_frame_free(frame);
    av_frame_free(&given);
    return status;
}

int gpu_filter_forward(GpuFilter *gpu, AVFrame **frame)
{
    return adopt(gpu, frame, false);
}

int gpu_filter_make_writable(GpuFilter *gpu, AVFrame **frame)
{
    return adopt(gpu, frame, true);
}

void gpu_filter_uninit(Filter *filter)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    pass_runner_free(&gpu->copier, &gpu->stream);
    for (int i = 0; gpu->importers && i < filter->input_count; i++)
        importer_free(&gpu->importers[i]);
    av_freep(&gpu->importers);
    gpu_stream_close(&gpu->stream);
    av_buffer_unref(&gpu->pool);
}
