#include "input.h"

#include <libavutil/pixdesc.h>

#include "gpu_filter.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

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

const AVFrame *input_peek(const Input *input)
{
    return backlog_peek(&input->backlog);
}

size_t input_waiting(const Input *input)
{
    return backlog_length(&input->backlog);
}

void input_step(Input *input)
{
    const WaitingFrame next = backlog_take(&input->backlog);
    av_frame_free(&input->current);
    av_buffer_unref(&input->home);
    input->current = next.frame;
    input->home = next.home;
    input->is_parked = next.is_parked;
    if (input->current) {
        input->disabled = next.disabled;
        input->tags = video_of_frame(input->current);
    }
}

void input_clear(Input *input)
{
    do
        input_step(input);
    while (input->current);
}

static int check_frame(const GpuFilter *gpu, const AVFrame *frame)
{
    const enum AVPixelFormat format = frame_sample_format(frame);
    const int status = check_picture(gpu, "input", gpu->filter.as_stock ? expanded_format(format) : format,
                                     frame->width, frame->height);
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
    Input *input = &gpu->inputs[index];
    AVBufferRef *home = frame == &input->current ? input->home : NULL;
    int status = fusion_accept(gpu, frame);
    if (status >= 0 && (status = check_frame(gpu, *frame)) >= 0)
        return importer_run(&input->importer, &gpu->stream, gpu->priority, home, frame);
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
        gpu_pool_update(&input->copies, device, video.format, video.width, video.height, gpu->filter.log);
    if (status >= 0)
        gpu_pool_set_origin(input->copies, gpu_pool_origin(input->current->hw_frames_ctx));
    return status;
}

int input_tidy(GpuFilter *gpu, int index, bool is_held)
{
    Input *input = &gpu->inputs[index];
    const unsigned for_extras = type_of(gpu)->needs & TIDY_EXTRAS ? TIDY_FRAMES : 0;
    const unsigned needs = index == gpu->lead ? type_of(gpu)->needs : for_extras;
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
    backlog_free(&input->backlog);
    importer_free(&input->importer);
    av_buffer_unref(&input->copies);
    av_buffer_unref(&input->fitted);
}
