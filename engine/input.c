#include "input.h"

#include <libavutil/pixdesc.h>

#include "gpu_filter.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

typedef struct QueuedFrame {
    AVFrame *frame;
    bool disabled;
} QueuedFrame;

enum AVPixelFormat link_sample_format(const LinkInfo *link)
{
    return link->frames ? gpu_frames_format(link->frames) : link->format;
}

Video input_video(const LinkInfo *link)
{
    const Video video = {.format = link_sample_format(link),
                         .width = link->width,
                         .height = link->height,
                         .aspect = link->aspect,
                         .matrix = link->matrix,
                         .range = link->range,
                         .primaries = AVCOL_PRI_UNSPECIFIED,
                         .transfer = AVCOL_TRC_UNSPECIFIED};
    if (link->frames && (link->to_twin || is_kept_on_gpu(video.format)))
        return link->to_twin ? as_stock_video(&video) : video;
    const Video taken = link->to_twin ? as_stock_video(&video) : video;
    return stored_video(&taken, link->to_twin ? held_format(video.format) : stored_format(video.format));
}

int input_add(Input *input, AVFrame *frame, bool disabled)
{
    const QueuedFrame queued = {frame, disabled};
    /* An application may push as many frames as it likes, as it may to a stock filter. */
    if (!input->queue && (input->queue = av_fifo_alloc2(2, sizeof(queued), AV_FIFO_FLAG_AUTO_GROW)))
        av_fifo_auto_grow_limit(input->queue, INT_MAX);
    if (input->queue && av_fifo_write(input->queue, &queued, 1) >= 0)
        return 0;
    av_frame_free(&frame);
    return AVERROR(ENOMEM);
}

const AVFrame *input_peek(const Input *input)
{
    QueuedFrame queued = {0};
    if (input_waiting(input))
        av_fifo_peek(input->queue, &queued, 1, 0);
    return queued.frame;
}

size_t input_waiting(const Input *input)
{
    return input->queue ? av_fifo_can_read(input->queue) : 0;
}

void input_step(Input *input)
{
    QueuedFrame queued = {.disabled = input->disabled};
    if (input->queue)
        av_fifo_read(input->queue, &queued, 1);
    av_frame_free(&input->current);
    input->current = queued.frame;
    input->disabled = queued.disabled;
    if (input->current)
        input->tags = video_of_frame(input->current);
}

void input_clear(Input *input)
{
    do
        input_step(input);
    while (input->current);
}

static int check_frame(const GpuFilter *gpu, const AVFrame *frame)
{
    const int status = check_picture(gpu, "input", frame_sample_format(frame), frame->width, frame->height);
    if (status < 0)
        return status;
    if (!frame_is_visible(frame))
        return FILTER_ERROR(gpu, "A frame's crop fields leave nothing of its %dx%d picture.", frame->width,
                            frame->height);
    if (frame->hw_frames_ctx && frame->format != AV_PIX_FMT_CUDA)
        return FILTER_ERROR(gpu, "Got a %s frame: download it first.", av_get_pix_fmt_name(frame->format));
    return 0;
}

int input_import(GpuFilter *gpu, int index, AVFrame **frame)
{
    int status = fusion_accept(gpu, frame);
    if (status >= 0 && (status = check_frame(gpu, *frame)) >= 0)
        return importer_run(&gpu->inputs[index].importer, &gpu->stream, gpu->priority, frame);
    av_frame_free(frame);
    return status;
}

static bool is_tidy(const AVFrame *frame)
{
    bool tidy = !frame->crop_left && !frame->crop_top;
    for (int i = 0; i < 4 && frame->data[i]; i++)
        tidy &= frame->linesize[i] > 0 && ((uintptr_t)frame->data[i] | frame->linesize[i]) % TIDY_ALIGNMENT == 0;
    return tidy;
}

/* Crop fields on the right and at the bottom need no copy. */
static void trim(const GpuFilter *gpu, AVFrame *frame)
{
    if (frame->crop_right || frame->crop_bottom)
        drop_stale_side_data(gpu, frame, side_data_depends_on_size);
    frame->width -= (int)frame->crop_right;
    frame->height -= (int)frame->crop_bottom;
    frame->crop_right = frame->crop_bottom = 0;
}

static int pool_for_copies(GpuFilter *gpu, Input *input)
{
    const Video video = video_of_frame(input->current);
    AVBufferRef *device = gpu->stream.device;
    const int status =
        gpu_pool_fits(input->copies, device, video.format, video.width, video.height)
            ? 0
            : gpu_pool_create(&input->copies, device, video.format, video.width, video.height, gpu->filter.log);
    if (status >= 0)
        gpu_pool_set_origin(input->copies, gpu_pool_origin(input->current->hw_frames_ctx));
    return status;
}

int input_tidy(GpuFilter *gpu, int index, bool is_held)
{
    Input *input = &gpu->inputs[index];
    const unsigned needs = index == gpu->lead ? type_of(gpu)->needs : 0;
    if (!(needs & COPIED_FRAMES) && (!(needs & TIDY_FRAMES) || is_tidy(input->current)) &&
        !(is_held && frame_is_decoder_surface(input->current))) {
        if (needs & TIDY_FRAMES)
            trim(gpu, input->current);
        return 0;
    }
    AVFrame *copy = NULL;
    int status = needs & OUTPUT_LIKE_INPUT ? 0 : pool_for_copies(gpu, input);
    if (status >= 0)
        status = work_copy(gpu, needs & OUTPUT_LIKE_INPUT ? gpu->pool : input->copies, input->current, &copy);
    if ((status = work_end(gpu, NULL, status)) >= 0)
        FFSWAP(AVFrame *, input->current, copy);
    av_frame_free(&copy);
    return status;
}

void input_free(Input *input)
{
    input_clear(input);
    av_fifo_freep2(&input->queue);
    importer_free(&input->importer);
    av_buffer_unref(&input->copies);
    av_buffer_unref(&input->fitted);
}
