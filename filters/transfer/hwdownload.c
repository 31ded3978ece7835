/* hwdownload_cuvf: converts on the GPU and copies into pinned software frames. */
#include <libavutil/pixdesc.h>

#include "engine/fusion.h"
#include "engine/options.h"
#include "hwctx/download.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

typedef struct Downloader {
    GpuFilter gpu;
    enum AVPixelFormat format;
    int depth;
    int dither;

    LinkInfo link;
    bool may_pin;
    PinnedPool pinned;
    Fusion fusion;
    GpuScratch converted;
    DownloadQueue queue;
} Downloader;

#define STATE Downloader
static const AVOption options[] = {
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    OPTION_INT("async_depth", depth, 1, 1, DOWNLOAD_MAX_DEPTH, "frames in flight"),
    DITHER_OPTION(dither),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    const Downloader *self = (Downloader *)filter;
    Layout layout;
    if (self->format != AV_PIX_FMT_NONE && !layout_of(self->format, &layout))
        return FILTER_ERROR(filter, "The format %s is not supported: download another and add format=%s after it.",
                            av_get_pix_fmt_name(self->format), av_get_pix_fmt_name(self->format));
    return 0;
}

static void uninit(Filter *filter)
{
    Downloader *self = (Downloader *)filter;
    gpu_download_free(&self->gpu.stream, &self->queue);
    gpu_buffer_free(&self->gpu.stream, &self->converted.buffer);
    fusion_close(&self->fusion);
    pinned_pool_free(&self->pinned);
    gpu_filter_uninit(filter);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const Downloader *self = (const Downloader *)filter;
    if (self->format != AV_PIX_FMT_NONE)
        return self->format;
    Layout layout;
    return layout_of(input, &layout) ? input : nearest_addressable_format(input);
}

/* FFmpeg picks the smallest format offered, so only those that hold exactly the same may go with the guess. The planar
 * one is what software encoders and filters take. */
static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    const Downloader *self = (Downloader *)filter;
    const enum AVPixelFormat format = predict_format(filter, filter_guess_input_format(filter));
    offer_any_video(inputs);
    offer_format(output, format);
    if (self->format == AV_PIX_FMT_NONE)
        offer_format(output, planar_equivalent(format));
    output->converts_colour = true;
    return 0;
}

static Video output_video(const Downloader *self, const Video *input)
{
    Video video = *input;
    video.format = self->link.format;
    video_choose_colours(&video, input, self->link.matrix, self->link.range);
    return video;
}

static void warn_of_loss(const Downloader *self, enum AVPixelFormat input)
{
    Layout kept;
    Layout given;
    layout_of(stored_format(self->link.format), &kept);
    layout_of(input, &given);
    if (self->format == AV_PIX_FMT_NONE && !layout_holds(&kept, &given))
        av_log(self->gpu.filter.log, AV_LOG_WARNING,
               "Downloading %s as %s loses depth, chroma or alpha. To keep it, write hwdownload_cuvf=format=%s.\n",
               av_get_pix_fmt_name(input), av_get_pix_fmt_name(self->link.format),
               av_get_pix_fmt_name(planar_equivalent(input)));
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Downloader *self = (Downloader *)filter;
    const int status = gpu_filter_open(&self->gpu, inputs, ANY_GPU);
    if (status < 0)
        return status;
    fusion_open(&self->fusion, &self->gpu);
    self->link = *output;
    const Video input = input_video(inputs);
    const Video video = output_video(self, &input);
    output->matrix = video.matrix;
    output->range = video.range;
    warn_of_loss(self, input.format);

    /* They free their input without waiting for the copy, which only pageable memory survives. */
    self->may_pin = !filter_feeds(filter, "hwupload") && !filter_feeds(filter, "hwupload_cuda");
    if (!self->may_pin)
        av_log(filter->log, AV_LOG_WARNING,
               "A stock upload follows, so ordinary memory is used. hwupload_cuvf is faster.\n");
    return 0;
}

static Pass describe(const Downloader *self, const AVFrame *frame)
{
    const Video input = video_of_frame(frame);
    Pass pass = pass_copying_frame(frame, &input);
    pass.out = output_video(self, &input);
    pass.dither = self->dither;
    pass.by_field = frame_is_interlaced(frame);
    if (gpu_pool_origin(frame->hw_frames_ctx) == pass.out.format) {
        /* The uploaded samples are still there, so they are picked out rather than filtered. */
        pass.kernel = RESAMPLE_NEAREST;
        pass.dither = false;
        if (av_pix_fmt_desc_get(pass.out.format)->nb_components == 1)
            pass.out.range = pass.in.range;
    }
    return pass;
}

static int new_frame(Downloader *self, const AVFrame *like, const Video *video, AVFrame **frame)
{
    if (!(*frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    (*frame)->format = video->format;
    (*frame)->width = video->width;
    (*frame)->height = video->height;
    int status = self->may_pin ? pinned_pool_get(&self->pinned, self->gpu.stream.device, self->depth + 2, *frame,
                                                 self->gpu.filter.log)
                               : av_frame_get_buffer(*frame, 0);
    if (status < 0 || (status = av_frame_copy_props(*frame, like)) < 0)
        return status;
    video_tag_frame(video, *frame);
    if (video->width != like->width || video->height != like->height)
        frame_drop_side_data(*frame, side_data_depends_on_size);
    return 0;
}

static int queue_copy(Downloader *self, const Pass *pass, const AVFrame *source, AVFrame *result)
{
    GpuStream *stream = &self->gpu.stream;
    const GpuPicture from = fusion_source(&self->fusion, source);
    if (pass_changes_nothing(pass, &from))
        return gpu_download_copy(stream, result, &from);
    GpuPicture converted = {.format = pass->out.format, .width = pass->out.width, .height = pass->out.height};
    int status = gpu_scratch_assign(stream, &self->converted, &converted);
    if (status >= 0)
        status = pass_run(&self->fusion.runner, stream, pass, &from, &converted);
    return status < 0 ? status : gpu_download_copy(stream, result, &converted);
}

static int send_oldest(Downloader *self)
{
    AVFrame *result;
    const int status = gpu_download_take(&self->gpu.stream, &self->queue, &result);
    return status < 0 ? status : filter_send(&self->gpu.filter, result);
}

static int receive(Filter *filter, int input, AVFrame *frame)
{
    (void)input;
    Downloader *self = (Downloader *)filter;
    GpuStream *stream = &self->gpu.stream;
    int status = fusion_import(&self->fusion, &frame);
    if (status < 0)
        return status;

    Pass pass = describe(self, frame);
    AVFrame *result = NULL;
    if ((status = fusion_join(&self->fusion, &frame, &pass)) < 0 ||
        (status = new_frame(self, frame, &pass.out, &result)) < 0 || (status = gpu_begin(stream)) < 0) {
        av_frame_free(&result);
        av_frame_free(&frame);
        return status;
    }
    status = gpu_download_end(stream, queue_copy(self, &pass, frame, result), &self->queue, frame, result);
    return status < 0 || self->queue.count < self->depth ? status : send_oldest(self);
}

static int request(Filter *filter)
{
    Downloader *self = (Downloader *)filter;
    int status = filter_request(filter, 0);
    while (status == AVERROR_EOF && self->queue.count) {
        const int sent = send_oldest(self);
        status = sent < 0 ? sent : status;
    }
    return status;
}

static const FilterOps ops = {.init = init,
                              .uninit = uninit,
                              .offer = offer,
                              .predict_format = predict_format,
                              .configure = configure,
                              .receive = receive,
                              .request = request};

const FilterType hwdownload_filter = {.name = "hwdownload_cuvf",
                                      .description = "Convert frames on the GPU and download them.",
                                      .options = options,
                                      .size = sizeof(Downloader),
                                      .flags = FILTER_SOFTWARE_OUTPUT | FILTER_TAKES_DEFERRED,
                                      .ops = &ops};
