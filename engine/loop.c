#include "loop.h"

#include <libavutil/mem.h>

#include "disguise.h"
#include "hwctx/pool.h"

/* Turns in flight, where their frames have gone ahead. It hides the trip to the GPU and back. */
#define DEPTH_AHEAD 3

static const Pairing *pairing_of(const GpuFilter *gpu)
{
    return type_of(gpu)->pairing ? type_of(gpu)->pairing : &pairing_by_count;
}

static Turn *turn_at(const GpuFilter *gpu, int64_t serial)
{
    return &gpu->turns[serial % gpu->turn_count];
}

int loop_configure(GpuFilter *gpu, const LinkInfo *inputs, LinkInfo *output)
{
    const int input_count = gpu->filter.input_count;
    for (int i = 0; i < input_count; i++) {
        gpu->inputs[i].time_base = inputs[i].time_base;
        gpu->inputs[i].frame_rate = inputs[i].frame_rate;
    }
    gpu->timeline.end = AV_NOPTS_VALUE;
    pairing_of(gpu)->configure(gpu, output);
    if (gpu->turns)
        return 0;

    gpu->sends_ahead = type_of(gpu)->may_send_ahead && type_of(gpu)->may_send_ahead(&gpu->filter);
    gpu->depth = FFMAX(gpu->depth, gpu->sends_ahead ? DEPTH_AHEAD : 1);
    const int count = gpu->earlier + gpu->later + gpu->depth;
    /* The turns' lists of frames follow them in one block. */
    if (!(gpu->turns = av_calloc(count, sizeof(Turn) + input_count * sizeof(AVFrame *))))
        return AVERROR(ENOMEM);
    gpu->turn_count = count;
    for (int i = 0; i < count; i++)
        gpu->turns[i] = (Turn){gpu, (AVFrame **)(gpu->turns + count) + (ptrdiff_t)i * input_count};
    return 0;
}

static void release_turns_before(GpuFilter *gpu, int64_t serial)
{
    for (; gpu->released < serial; gpu->released++) {
        Turn *turn = turn_at(gpu, gpu->released);
        turn_drop_outputs(turn);
        for (int i = 0; i < gpu->filter.input_count; i++) {
            if (turn->owned >> i & 1)
                av_frame_free(&turn->inputs[i]);
            turn->inputs[i] = NULL;
        }
    }
}

/* The first frame is waited for all the same, since an output describes its stream from it. */
static bool is_sending_ahead(const GpuFilter *gpu)
{
    return gpu->sends_ahead && gpu->finished;
}

static int send_output(const Turn *turn, AVFrame *frame)
{
    Filter *filter = &turn->gpu->filter;
    if (filter->as_stock)
        as_stock_retag_output(turn, frame);
    return filter_send(filter, turn->destination, frame);
}

static int process(GpuFilter *gpu)
{
    Turn *turn = turn_at(gpu, gpu->processed++);
    turn->rescued = gpu->rescuing;
    int status = work_end(gpu, turn, type_of(gpu)->process(&gpu->filter, turn));
    /* The turn's own reference keeps the buffer from being written to while it is measured. */
    for (int i = 0; status >= 0 && is_sending_ahead(gpu) && i < turn->output_count; i++) {
        AVFrame *frame = av_frame_clone(turn->outputs[i]);
        status = frame ? send_output(turn, frame) : AVERROR(ENOMEM);
    }
    return status;
}

static int collect(GpuFilter *gpu, Turn *turn)
{
    const int status = turn_wait(turn);
    return status < 0 || !type_of(gpu)->collect ? status
                                                : work_end(gpu, turn, type_of(gpu)->collect(&gpu->filter, turn));
}

static int finish(GpuFilter *gpu)
{
    Turn *turn = turn_at(gpu, gpu->finished);
    int status = collect(gpu, turn);
    if (status >= 0 && is_sending_ahead(gpu))
        turn_drop_outputs(turn);
    for (int i = 0; status >= 0 && i < turn->output_count; i++) {
        status = send_output(turn, turn->outputs[i]);
        turn->outputs[i] = NULL;
    }
    if (status < 0)
        return status;
    turn->output_count = 0;
    if (turn->again) {
        turn->again = false;
        turn->round++;
        gpu->processed--;
    } else {
        release_turns_before(gpu, ++gpu->finished - gpu->earlier);
    }
    return 0;
}

/* Takes one turn a step on. When the run `is_over`, none waits for later ones. Returns 0 if all have to wait. */
static int step(GpuFilter *gpu, bool is_over)
{
    const int64_t in_flight = gpu->processed - gpu->finished;
    const int depth = gpu->sends_ahead && !is_sending_ahead(gpu) ? 1 : gpu->depth;
    const bool can_process = gpu->admitted - gpu->processed > (is_over ? 0 : gpu->later);
    int status;
    if (in_flight == depth || (is_over && in_flight && !can_process))
        status = finish(gpu);
    else if (can_process)
        status = process(gpu);
    else
        return 0;
    return status < 0 ? status : 1;
}

static int end_run(GpuFilter *gpu)
{
    int status;
    while ((status = step(gpu, true)) > 0)
        continue;
    if (status >= 0) {
        release_turns_before(gpu, gpu->admitted);
        gpu->run_start = gpu->admitted;
    }
    return status;
}

/* Frames of different sizes or formats never meet in a window, and those in flight go before the link changes. */
static int follow_lead(GpuFilter *gpu, const AVFrame *frame)
{
    const Video video = video_of_frame(frame);
    const Video *before = &gpu->run_video;
    const unsigned needs = type_of(gpu)->needs;
    int status = 0;
    if (video.format != before->format || video.width != before->width || video.height != before->height) {
        if ((status = end_run(gpu)) >= 0 && needs & OUTPUT_LIKE_INPUT)
            status = output_update(gpu, &video, frame->hw_frames_ctx);
        gpu->run_video = video;
    }
    if (status >= 0 && needs & KEEPS_SAMPLES)
        gpu_pool_inherit_origin(gpu->pool, frame->hw_frames_ctx);
    return status;
}

/* Frames that no turn uses are never uploaded, and those that several use only once. */
static int prepare_input(GpuFilter *gpu, int index)
{
    AVFrame **frame = &gpu->inputs[index].current;
    const bool as_stock = gpu->filter.as_stock;
    if (as_stock)
        as_stock_retag_input(gpu, index);
    if (index != gpu->lead && type_of(gpu)->needs & SOFTWARE_EXTRAS && !(*frame)->hw_frames_ctx &&
        !gpu->inputs[index].is_parked)
        return 0;
    int status = input_import(gpu, index, frame);
    if (status >= 0 && as_stock)
        status = as_stock_fit_input(gpu, index);
    if (status < 0 || (index == gpu->lead && (status = follow_lead(gpu, *frame)) < 0))
        return status;
    /* A download reads deferred frames, which have nothing to copy yet. */
    return input_tidy(gpu, index, gpu->turn_count > 1 && !(gpu->filter.type->flags & FILTER_TAKES_DEFERRED));
}

/* A turn that is over before the pairing moves on can borrow the frames that it will show again. */
static int take_inputs(GpuFilter *gpu, Turn *turn, const Cue *cue)
{
    for (int i = 0; i < gpu->filter.input_count; i++) {
        AVFrame **current = &gpu->inputs[i].current;
        const uint64_t bit = UINT64_C(1) << i;
        if (!(cue->used & bit))
            continue;
        const bool clones = !(cue->spent & bit) && gpu->turn_count > 1;
        if (!(turn->inputs[i] = clones ? av_frame_clone(*current) : *current))
            return AVERROR(ENOMEM);
        if (cue->spent & bit)
            *current = NULL;
        if (cue->spent & bit || clones)
            turn->owned |= bit;
    }
    return 0;
}

static int admit(GpuFilter *gpu, const Cue *cue)
{
    for (int i = 0; i < gpu->filter.input_count; i++) {
        const int status = cue->used >> i & 1 ? prepare_input(gpu, i) : 0;
        if (status < 0)
            return status;
    }
    Turn *turn = turn_at(gpu, gpu->admitted);
    *turn = (Turn){gpu,
                   turn->inputs,
                   cue->pts,
                   cue->duration,
                   cue->number,
                   gpu->admitted,
                   gpu->admitted - gpu->run_start,
                   gpu->inputs[cue->used >> gpu->lead & 1 ? gpu->lead : __builtin_ctzll(cue->used)].tags,
                   .disabled = gpu->inputs[0].disabled,
                   .results = turn->results};
    gpu->admitted++;
    return take_inputs(gpu, turn, cue);
}

/* Goes on until frames are missing, which `cue` then names, and returns 0. If it `pauses`, it returns 1 as soon as it
 * has sent a frame, so that a backlog does not pile up downstream. */
static int run(GpuFilter *gpu, bool pauses, Cue *cue)
{
    const int64_t sent = gpu->filter.frames_sent;
    int status = gpu->failure;
    while (status >= 0 && (!pauses || gpu->filter.frames_sent == sent)) {
        if ((status = step(gpu, gpu->timeline.is_over)))
            continue;
        *cue = (Cue){0};
        if (gpu->timeline.is_over)
            return 0;
        if ((status = pairing_of(gpu)->next(gpu, cue)) >= 0 && cue->used)
            status = admit(gpu, cue);
        else if (status >= 0 && !gpu->timeline.is_over)
            return 0;
    }
    /* After a failure the GPU may still be reading the turns' frames, so they stay until the filter is freed. */
    gpu->failure = FFMIN(status, 0);
    return status < 0 ? status : 1;
}

int loop_receive(Filter *filter, int input, AVFrame *frame)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    if (gpu->timeline.is_over) {
        av_frame_free(&frame);
        return 0;
    }
    int status = gpu->filter.as_stock ? disguise_remove(&frame) : 0;
    if (status >= 0)
        status = backlog_add(&gpu->inputs[input].backlog, gpu, input, frame, filter_is_disabled(filter));
    if (status >= 0 && !(type_of(gpu)->needs & WAITS_TO_BE_ASKED))
        status = run(gpu, filter->input_count > 1, &(Cue){0});
    return FFMIN(status, 0);
}

static int close_output(GpuFilter *gpu)
{
    Filter *filter = &gpu->filter;
    int status = type_of(gpu)->end ? type_of(gpu)->end(filter) : 0;
    release_turns_before(gpu, gpu->admitted);
    for (int i = 0; i < filter->input_count; i++)
        input_clear(&gpu->inputs[i]);
    /* Asking an input that has ended gives its status, and libavfilter then ends the output at that input's time. */
    for (int i = 0; status >= 0 && gpu->timeline.end == AV_NOPTS_VALUE && i < filter->input_count; i++)
        status = gpu->inputs[i].ended ? filter_request(filter, i) : 0;
    return status < 0 ? status : filter_close_output(filter, gpu->timeline.end);
}

int loop_request(Filter *filter)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    for (int i = 0; i < filter->input_count; i++)
        gpu->inputs[i].ended = filter_input_ended(filter, i);
    Cue cue = {0};
    int status = run(gpu, true, &cue);
    if (status)
        return FFMIN(status, 0);
    if (gpu->timeline.is_over)
        return close_output(gpu);
    for (int i = 0; status >= 0 && i < filter->input_count; i++)
        status = cue.missing >> i & 1 ? filter_request(filter, i) : 0;
    return status;
}

int loop_rescue(Filter *filter)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    /* Such a filter may have outputs without end to give, and has to know that nobody asked. */
    gpu->rescuing = type_of(gpu)->needs & WAITS_TO_BE_ASKED;
    if (!gpu->turns || run(gpu, false, &(Cue){0}) < 0)
        return 0;
    gpu->rescuing = true;
    gpu->failure = end_run(gpu);
    size_t lost = gpu->admitted - gpu->finished;
    for (int i = 0; i < filter->input_count; i++)
        lost += input_waiting(&gpu->inputs[i]);
    return (int)FFMIN(lost, INT_MAX);
}

void loop_collect_rest(GpuFilter *gpu)
{
    while (gpu->failure >= 0 && gpu->finished < gpu->processed)
        gpu->failure = collect(gpu, turn_at(gpu, gpu->finished++));
}

void loop_free(GpuFilter *gpu)
{
    /* This waits for any work that still reads the frames. */
    for (int i = 0; i < gpu->turn_count; i++)
        gpu_readback_free(&gpu->stream, &gpu->turns[i].results);
    release_turns_before(gpu, gpu->admitted);
    av_freep(&gpu->turns);
    gpu->turn_count = 0;
}
