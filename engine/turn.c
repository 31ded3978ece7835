#include "turn.h"

#include <libavutil/avassert.h>

#include "gpu_filter.h"
#include "plugin/frames.h"

#define MOST_RESCUED_ROUNDS 16

Turn *turn_neighbour(const Turn *turn, int distance)
{
    Turn *nearest = turn_nearest(turn, distance);
    return nearest->serial == turn->serial + distance ? nearest : NULL;
}

Turn *turn_nearest(const Turn *turn, int distance)
{
    const GpuFilter *gpu = turn->gpu;
    return &gpu->turns[av_clip64(turn->serial + distance, gpu->run_start, gpu->admitted - 1) % gpu->turn_count];
}

bool turn_is_complete(const Turn *turn)
{
    bool is_complete = !turn->disabled;
    for (int i = 0; i < turn->gpu->filter.input_count; i++)
        is_complete &= turn->inputs[i] != NULL;
    return is_complete;
}

bool turn_may_go_on(const Turn *turn)
{
    return !turn->rescued || turn->round < MOST_RESCUED_ROUNDS;
}

int64_t turn_next_time(const Turn *turn)
{
    const GpuFilter *gpu = turn->gpu;
    const Input *lead = &gpu->inputs[gpu->lead];
    if (turn_neighbour(turn, 1))
        return turn_neighbour(turn, 1)->pts;
    const int64_t end = gpu->timeline.is_over ? filter_input_end(&gpu->filter, gpu->lead) : AV_NOPTS_VALUE;
    return end > turn->pts ? end : end_of_frame(turn->pts, turn->duration, lead->time_base, lead->frame_rate);
}

/* A buffer may come from its pool with work pending on the device's stream, so each one needs a fence. */
static int begin_writing(GpuFilter *gpu)
{
    const int status = gpu->work == STREAM_IDLE ? gpu_begin(&gpu->stream) : gpu_follow_device(&gpu->stream);
    if (status >= 0)
        gpu->work = STREAM_WRITING;
    return status;
}

int turn_prepare_to_write(Turn *turn)
{
    return begin_writing(turn->gpu);
}

int turn_measure(Turn *turn)
{
    GpuFilter *gpu = turn->gpu;
    if (gpu->work == STREAM_IDLE) {
        const int status = gpu_begin(&gpu->stream);
        if (status < 0)
            return status;
        gpu->work = STREAM_READING;
    }
    turn->awaited = true;
    return 0;
}

int work_end(GpuFilter *gpu, Turn *turn, int status)
{
    const int work = gpu->work;
    gpu->work = STREAM_IDLE;
    if (work == STREAM_IDLE)
        return status;
    /* The device's stream need not wait for work that only reads, since the turn holds its frames until that is done.
     */
    if (work == STREAM_READING)
        return gpu_readback_end(&gpu->stream, status, &turn->results);
    if (status >= 0 && turn && turn->awaited)
        status = gpu_readback_mark(&gpu->stream, &turn->results);
    return gpu_end(&gpu->stream, status);
}

int turn_wait(Turn *turn)
{
    const int status = work_end(turn->gpu, turn, 0);
    if (status < 0 || !turn->awaited)
        return status;
    turn->awaited = false;
    return gpu_readback_wait(&turn->gpu->stream, &turn->results);
}

static int run_between(GpuFilter *gpu, Pass *pass, const AVFrame *from, const AVFrame *to)
{
    if (keeps_fields_apart(gpu, from))
        pass_keep_fields_apart(pass);
    const GpuPicture pictures[] = {gpu_picture_of(from), gpu_picture_of(to)};
    return pass_run(&gpu->runner, &gpu->stream, pass, &pictures[0], &pictures[1]);
}

int work_convert(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *frame, const Video *video, AVFrame **copy)
{
    int status = frame_like(gpu, pool, frame, video, copy);
    if (status < 0 || (status = begin_writing(gpu)) < 0)
        return status;
    const Video own = video_of_frame(frame);
    Pass pass;
    pass_start_on(&pass, frame, &own);
    pass.out = *video;
    return run_between(gpu, &pass, frame, *copy);
}

int work_copy(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *frame, AVFrame **copy)
{
    const Video video = video_of_frame(frame);
    return work_convert(gpu, pool, frame, &video, copy);
}

void turn_add_output(Turn *turn, AVFrame *frame)
{
    av_assert0(turn->output_count < TURN_MAX_OUTPUTS);
    if (!frame)
        return;
    frame_set_timing(frame, turn->pts, turn->duration);
    turn->outputs[turn->output_count++] = frame;
}

void turn_drop_outputs(Turn *turn)
{
    while (turn->output_count)
        av_frame_free(&turn->outputs[--turn->output_count]);
}

int turn_new_output(Turn *turn, const AVFrame *like, const Video *video, AVFrame **output)
{
    GpuFilter *gpu = turn->gpu;
    int status = output_update(gpu, video, NULL);
    if (status < 0 || (status = frame_like(gpu, gpu->pool, like, video, output)) < 0)
        return status;
    turn_add_output(turn, *output);
    return begin_writing(gpu);
}

int turn_convert(Turn *turn, const AVFrame *from, Pass *pass, AVFrame **output)
{
    const int status = turn_new_output(turn, from, &pass->out, output);
    return status < 0 ? status : run_between(turn->gpu, pass, from, *output);
}

int turn_pass_on_as(Turn *turn, const Video *video, bool dither)
{
    const AVFrame *first = turn->inputs[0];
    const Video own = video_of_frame(first);
    Pass pass;
    pass_start_on(&pass, first, &own);
    pass.out = *video;
    pass.dither = dither;
    AVFrame *output;
    return turn_convert(turn, first, &pass, &output);
}

static int adopt(Turn *turn, int input, bool to_write, AVFrame **output)
{
    GpuFilter *gpu = turn->gpu;
    AVFrame *frame = turn->inputs[input];
    const uint64_t bit = UINT64_C(1) << input;
    const bool is_last_use = turn->owned & bit && !gpu->earlier && !turn->again;
    int status = 0;
    *output = NULL;
    if (frame->hw_frames_ctx->data != gpu->pool->data ||
        frame->crop_left | frame->crop_right | frame->crop_top | frame->crop_bottom ||
        frame_is_decoder_surface(frame) || (to_write && (!is_last_use || !av_frame_is_writable(frame)))) {
        status = work_copy(gpu, gpu->pool, frame, output);
    } else if (is_last_use) {
        turn->owned &= ~bit;
        *output = frame;
        status = to_write ? begin_writing(gpu) : 0;
    } else if (!(*output = av_frame_clone(frame))) {
        status = AVERROR(ENOMEM);
    }
    turn_add_output(turn, *output);
    return status;
}

int turn_pass_on(Turn *turn, int input, AVFrame **output)
{
    return adopt(turn, input, false, output);
}

int turn_draw_on(Turn *turn, AVFrame **output)
{
    return adopt(turn, turn->gpu->lead, true, output);
}

int turn_run_pass(Turn *turn, Pass *pass, AVFrame **output)
{
    *output = turn->inputs[0];
    turn->owned = 0;
    int status = fusion_join(turn->gpu, output, pass);
    if (status >= 0)
        status = fusion_produce(turn->gpu, output, pass);
    turn_add_output(turn, *output);
    return status;
}
