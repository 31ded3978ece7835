/* hwdownload_cuvf: converts on the GPU and copies into pinned software frames. */
#include <libavutil/pixdesc.h>

#include "engine/download.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

typedef struct Downloader {
    GpuFilter gpu;
    enum AVPixelFormat format;
    int dither;

    LinkInfo link;
    Video first; /* of the output */
    Download download;
} Downloader;

#define STATE Downloader
static const AVOption options[] = {
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    ASYNC_DEPTH_OPTION,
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
    download_free(&self->download, &self->gpu.stream);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const Downloader *self = (const Downloader *)filter;
    if (self->format != AV_PIX_FMT_NONE)
        return self->format;
    Layout layout;
    return layout_of(input, &layout) && !has_rare_chroma(&layout) ? input : nearest_addressable_format(input);
}

/* FFmpeg picks the smallest format offered, so only those that hold exactly the same may go with the guess. The planar
 * one is what software encoders and filters take. */
static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    const Downloader *self = (Downloader *)filter;
    const enum AVPixelFormat format = predict_format(filter, filter_guess_input_format(filter));
    offer_format(output, format);
    if (self->format == AV_PIX_FMT_NONE)
        offer_format(output, planar_equivalent(format));
    return offer_conversion(filter, inputs, output);
}

static Video output_video(const Downloader *self, const Video *input)
{
    Video video = *input;
    video.format = self->link.format;
    enum AVColorSpace matrix = self->link.matrix;
    if (self->format != AV_PIX_FMT_NONE && filter_is_users(&self->gpu.filter))
        matrix = video_matrix_for_named_format(&video, input, matrix);
    video_choose_colours(&video, input, matrix, self->link.range);
    return video;
}

/* Encoders tag a whole stream as its first frame, and a link may have no range or matrix to hold later frames to. */
static void follow_first_frame(Downloader *self, Video *video)
{
    if (!self->first.width)
        self->first = *video;
    if (video_is_full_range(video) != video_is_full_range(&self->first))
        video->range = video_is_full_range(&self->first) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (video->matrix != self->first.matrix && video_matrix(video) != video_matrix(&self->first))
        video->matrix = video_matrix(&self->first);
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
    self->link = *output;
    const Video input = input_video(inputs);
    const Video video = output_video(self, &input);
    output->matrix = video.matrix;
    output->range = video.range;
    if (!filter->as_stock)
        warn_of_loss(self, input.format);

    /* They free their input without waiting for the copy, which only pageable memory survives. */
    self->download.may_pin = !filter_feeds(filter, "hwupload") && !filter_feeds(filter, "hwupload_cuda");
    if (!self->download.may_pin && !filter->as_stock)
        av_log(filter->log, AV_LOG_WARNING,
               "A stock upload follows, so ordinary memory is used. hwupload_cuvf is faster.\n");
    return 0;
}

static int process(Filter *filter, Turn *turn)
{
    Downloader *self = (Downloader *)filter;
    const AVFrame *frame = turn->inputs[0];
    const Video input = video_of_frame(frame);
    Pass pass;
    pass_start_on(&pass, frame, &input);
    pass.out = output_video(self, &input);
    pass.dither = self->dither;
    pass.by_field = keeps_fields_apart(&self->gpu, frame);
    if (gpu_pool_origin(frame->hw_frames_ctx) == pass.out.format) {
        /* The uploaded samples are still there, so they are picked out rather than filtered. */
        pass.kernel = RESAMPLE_NEAREST;
        pass.dither = false;
        if (av_pix_fmt_desc_get(pass.out.format)->nb_components == 1)
            pass.out.range = pass.in.range;
    }
    if (filter_is_users(filter))
        follow_first_frame(self, &pass.out);
    return turn_download(turn, &self->download, &pass);
}

const GpuFilterType hwdownload_filter = {
    GPU_FILTER("hwdownload_cuvf", "Convert frames on the GPU and download them.", options,
               FILTER_SOFTWARE_OUTPUT | FILTER_TAKES_DEFERRED),
    .init = init,
    .uninit = uninit,
    .offer = offer,
    .predict_format = predict_format,
    .configure = configure,
    .process = process,
};
