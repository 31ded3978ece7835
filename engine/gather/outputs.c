#include "outputs.h"

#include "engine/draw/ink.h"
#include "engine/pass/fill.h"

int turn_pass_on_held(Turn *turn, const AVFrame *frame, AVFrame **output)
{
    GpuFilter *gpu = turn->gpu;
    int status = 0;
    if (frame->hw_frames_ctx->data != gpu->pool->data)
        status = work_copy(gpu, gpu->pool, frame, output);
    else if (!(*output = av_frame_clone(frame)))
        status = AVERROR(ENOMEM);
    turn_add_output(turn, *output);
    if (status >= 0)
        frame_set_timing(*output, frame->pts, frame_get_duration(frame));
    return status;
}

int turn_new_bare_output(Turn *turn, AVFrame **output)
{
    const Video video = video_of_frame(turn->inputs[0]);
    return turn_new_bare_output_of(turn, &video, output);
}

int turn_new_bare_output_of(Turn *turn, const Video *wanted, AVFrame **output)
{
    const StockPlace *stock = turn->gpu->filter.as_stock;
    Video video = *wanted;
    if (!stock)
        return turn_new_output(turn, turn->inputs[0], &video, output);
    video.aspect = stock->output.aspect;
    turn->tags = (Video){.matrix = stock->output.matrix,
                         .range = stock->output.range,
                         .primaries = AVCOL_PRI_UNSPECIFIED,
                         .transfer = AVCOL_TRC_UNSPECIFIED};
    AVFrame *nothing = av_frame_alloc();
    const int status = nothing ? turn_new_output(turn, nothing, &video, output) : AVERROR(ENOMEM);
    av_frame_free(&nothing);
    return status;
}

int paint_frame(GpuFilter *gpu, const AVFrame *frame, Rect rect, const uint8_t rgba[4])
{
    uint8_t colour[4];
    colour_for_frame(rgba, frame, colour);
    const Video video = video_of_frame(frame);
    const GpuPicture picture = gpu_picture_of(frame);
    Paint paint;
    const int status = paint_of(colour, &video, &paint, gpu->filter.log);
    if (status < 0)
        return status;
    if (gpu->filter.as_stock)
        paint_round_as_stock(&paint, &video, av_pix_fmt_desc_get(gpu->filter.as_stock->output.format));
    return fill_run(&gpu->stream, &picture, &video, paint.samples, &rect, 1);
}
