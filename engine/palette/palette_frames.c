#include "palette_frames.h"

#include <libavutil/imgutils.h>

#include "hwctx/download.h"

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    gpu->timeline.repeat_last = true;
    pairing_to_first.configure(gpu, output);
}

static int next(GpuFilter *gpu, Cue *cue)
{
    Input *palettes = &gpu->inputs[1];
    const AVFrame *picture = input_peek(gpu->inputs);
    const AVFrame *palette = input_peek(palettes);
    if (!palettes->begun && picture && palette &&
        av_compare_ts(palette->pts, palettes->time_base, picture->pts, gpu->inputs->time_base) > 0) {
        input_step(palettes);
        palettes->begun = true;
    }
    return pairing_to_first.next(gpu, cue);
}

const Pairing pairing_with_palette = {configure, next};

void describe_rgb_output(const Filter *filter, LinkInfo *output)
{
    output->matrix = filter->as_stock ? filter->as_stock->output.matrix : AVCOL_SPC_RGB;
    output->range = filter->as_stock ? filter->as_stock->output.range : AVCOL_RANGE_JPEG;
}

AVFrame *new_palette_frame(const GpuFilter *gpu, const uint32_t colours[PALETTE_COLOURS])
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return NULL;
    frame->format = AV_PIX_FMT_RGB32;
    frame->width = frame->height = PALETTE_SIDE;
    frame->sample_aspect_ratio = gpu->link.aspect;
    frame->colorspace = gpu->link.matrix;
    frame->color_range = gpu->link.range;
    frame->pts = 0;
    const int row_bytes = PALETTE_SIDE * sizeof(*colours);
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    else
        av_image_copy_plane(frame->data[0], frame->linesize[0], (const uint8_t *)colours, row_bytes, row_bytes,
                            PALETTE_SIDE);
    return frame;
}

int put_out_palette(GpuFilter *gpu, Turn *turn, AVFrame *frame)
{
    if (!turn)
        return filter_send(&gpu->filter, 0, frame);
    turn->tags = video_of_frame(frame);
    if (gpu->filter.as_stock)
        turn->duration = 0;
    turn_add_output(turn, frame);
    return 0;
}

int check_palette_size(const Filter *filter, int width, int height)
{
    if (width * height != PALETTE_COLOURS)
        return FILTER_ERROR(filter, "The palette, which is the second input, has the size %dx%d. It needs %d pixels.",
                            width, height, PALETTE_COLOURS);
    return 0;
}

int read_palette(Turn *turn, Pixels *converter, uint32_t colours[PALETTE_COLOURS])
{
    GpuFilter *gpu = turn->gpu;
    if (!turn->inputs[1])
        return FILTER_ERROR(gpu, "The second input ended without a palette.");
    const Video video = video_of_frame(turn->inputs[1]);
    int status = check_palette_size(&gpu->filter, video.width, video.height);
    if (status < 0 || (status = turn_measure(turn)) < 0 || (status = pixels_take(converter, gpu, turn->inputs[1])) < 0)
        return status;
    const GpuPicture from = {
        AV_PIX_FMT_RGB32, video.width, video.height, {converter->current.address}, {converter->current.pitch}};
    AVFrame to = {.linesize = {video.width * (int)sizeof(*colours)}};
    to.data[0] = (uint8_t *)colours;
    status = gpu_download_copy(&gpu->stream, &to, &from);
    return status < 0 ? status : turn_wait(turn);
}
