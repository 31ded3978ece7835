#include "sync.h"

#include <string.h>

#include <libavutil/mem.h>

#include "plugin/frame_fields.h"

#define NEVER INT64_MAX

static bool same_rate(const LinkInfo *inputs, int count)
{
    for (int i = 1; i < count; i++) {
        if (memcmp(&inputs[i].frame_rate, &inputs[0].frame_rate, sizeof(AVRational)) != 0)
            return false;
    }
    return true;
}

int sync_configure(SyncFilter *sync, const LinkInfo *inputs, LinkInfo *output, SyncRule rule, SyncCombine *combine)
{
    const int count = sync->gpu.filter.input_count;
    if (!sync->inputs && !(sync->inputs = av_calloc(count, sizeof(*sync->inputs))))
        return AVERROR(ENOMEM);
    sync->rule = rule;
    sync->combine = combine;
    sync->repeat_last = rule == SYNC_TO_ALL || (sync->repeat_last && sync->eof_action != EOF_ACTION_PASS);
    /* As in the stock filters, repeatlast=0 overrides eof_action, and shortest overrides both. */
    sync->shortest |= sync->repeat_last && sync->eof_action == EOF_ACTION_END_ALL;
    sync->end = AV_NOPTS_VALUE;

    sync->clock = inputs[0].time_base;
    for (int i = 0; i < count; i++) {
        SyncInput *input = &sync->inputs[i];
        input->time_base = inputs[i].time_base;
        input->frame_rate = inputs[i].frame_rate;
        input->rank = i == 0 || rule == SYNC_TO_ALL ? 2 : sync->repeat_last;
        if (i && input->rank)
            sync->clock = av_gcd_q(sync->clock, input->time_base, AV_TIME_BASE / 2, AV_TIME_BASE_Q);
    }
    if (rule == SYNC_TO_ALL) {
        output->time_base = sync->clock;
        output->frame_rate = same_rate(inputs, count) ? inputs[0].frame_rate : (AVRational){1, 0};
    }
    sync->output_time_base = output->time_base;
    return gpu_filter_open(&sync->gpu, inputs, ANY_GPU);
}

static void release_frames(SyncFilter *sync)
{
    for (int i = 0; sync->inputs && i < sync->gpu.filter.input_count; i++) {
        SyncInput *input = &sync->inputs[i];
        input_queue_clear(&input->queue);
        av_frame_free(&input->frame);
    }
}

void sync_uninit(Filter *filter)
{
    SyncFilter *sync = (SyncFilter *)filter;
    release_frames(sync);
    av_freep(&sync->inputs);
    gpu_filter_uninit(filter);
}

static int64_t rescale(int64_t time, AVRational from, AVRational to)
{
    return av_rescale_q_rnd(time, from, to, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
}

/* When the input's next frame comes or, one tick after its last, when it is dropped. */
static int64_t next_change(const SyncFilter *sync, int index)
{
    const SyncInput *input = &sync->inputs[index];
    const AVFrame *next = input_queue_peek(&input->queue);
    if (next)
        return rescale(next->pts, input->time_base, sync->clock);
    const bool lingers = !sync->shortest && (index == 0 || sync->repeat_last);
    return lingers || !input->begun || input->dropped ? NEVER : av_sat_add64(input->time, 1);
}

static bool has_run_dry(const SyncInput *input)
{
    return input->queue.ended && !input_queue_peek(&input->queue);
}

static int leading_rank(SyncFilter *sync)
{
    int rank = 0;
    for (int i = 0; i < sync->gpu.filter.input_count; i++) {
        SyncInput *input = &sync->inputs[i];
        if (has_run_dry(input))
            input->rank = 0;
        rank = FFMAX(rank, input->rank);
    }
    return rank;
}

static bool changes_at(const SyncFilter *sync, int index, int64_t now, bool leads)
{
    const SyncInput *input = &sync->inputs[index];
    const int64_t next = next_change(sync, index);
    if (next == now || !sync->nearest || leads || next == NEVER || !input->begun || input->time == AV_NOPTS_VALUE)
        return next == now;
    return av_sat_sub64(next, now) < av_sat_sub64(now, input->time);
}

static void step_input(SyncFilter *sync, int index)
{
    SyncInput *input = &sync->inputs[index];
    input->time = next_change(sync, index);
    const QueuedFrame next = input_queue_take(&input->queue);
    av_frame_free(&input->frame);
    input->frame = next.frame;
    input->begun = true;
    input->dropped = !next.frame;
    sync->finished |= input->dropped && sync->shortest;
    if (index == 0 && next.frame) {
        sync->disabled = next.disabled;
        sync->first_count++;
    }
}

static bool is_complete(const SyncFilter *sync)
{
    const int needed = sync->rule == SYNC_TO_ALL ? sync->gpu.filter.input_count : 1;
    for (int i = 0; i < needed; i++) {
        if (!sync->inputs[i].frame)
            return false;
    }
    return true;
}

/* Moves time on until a set is due. Returns the input that brought it, or -1 if frames are missing or all is over. */
static int advance(SyncFilter *sync, int64_t *now)
{
    const int count = sync->gpu.filter.input_count;
    while (!sync->finished) {
        const int rank = leading_rank(sync);
        *now = NEVER;
        for (int i = 0; rank && i < count; i++) {
            if (input_queue_is_starved(&sync->inputs[i].queue))
                return -1;
            *now = FFMIN(*now, next_change(sync, i));
        }
        sync->finished = *now == NEVER;

        int leader = -1;
        for (int i = count - 1; !sync->finished && i >= 0; i--) {
            const bool leads = sync->inputs[i].rank == rank;
            if (!changes_at(sync, i, *now, leads))
                continue;
            step_input(sync, i);
            leader = leads ? i : leader;
        }
        if (leader >= 0 && !sync->finished && is_complete(sync))
            return leader;
    }
    return -1;
}

/* Frames that no set uses are never uploaded, and those that several use only once. */
static int import_frames(SyncFilter *sync, FrameSet *set)
{
    const int count = sync->disabled && sync->rule == SYNC_TO_FIRST ? 1 : sync->gpu.filter.input_count;
    for (int i = 0; i < count; i++) {
        SyncInput *input = &sync->inputs[i];
        const bool wanted = input->frame && (i == 0 || !sync->takes_software || input->frame->hw_frames_ctx);
        const int status = wanted ? gpu_filter_import(&sync->gpu, i, &input->frame) : 0;
        if (status < 0)
            return status;
        set->frames[i] = input->frame;
    }
    return 0;
}

int sync_take_first(SyncFilter *sync, AVFrame **frame)
{
    /* If the first input ends, another that still runs takes the lead and repeats its last frame. */
    bool may_repeat = false;
    for (int i = 1; i < sync->gpu.filter.input_count; i++)
        may_repeat |= sync->inputs[i].rank > 0 && !has_run_dry(&sync->inputs[i]);
    SyncInput *first = &sync->inputs[0];
    may_repeat &= sync->rule == SYNC_TO_ALL || (!sync->shortest && !input_queue_peek(&first->queue));

    *frame = first->frame;
    first->frame = may_repeat ? av_frame_clone(*frame) : NULL;
    return may_repeat && !first->frame ? AVERROR(ENOMEM) : 0;
}

static int combine_set(SyncFilter *sync, const SyncInput *leader, int64_t now, AVFrame **output)
{
    const AVRational time_base = sync->output_time_base;
    const int64_t duration = rescale(frame_get_duration(leader->frame), leader->time_base, time_base);
    /* With several leaders, it is not known when the next frame will come. */
    FrameSet set = {.pts = rescale(now, sync->clock, time_base),
                    .duration = sync->rule == SYNC_TO_FIRST ? duration : 0,
                    .number = sync->first_count - 1,
                    .disabled = sync->disabled};
    sync->end = FFMAX(sync->end, end_of_frame(set.pts, duration, time_base, leader->frame_rate));

    int status = import_frames(sync, &set);
    if (status < 0 || (status = sync->combine(sync, &set, output)) < 0)
        av_frame_free(output);
    /* Captions would be garbled if they came again with a frame that is repeated. */
    if (sync->inputs[0].frame)
        av_frame_remove_side_data(sync->inputs[0].frame, AV_FRAME_DATA_A53_CC);
    if (*output)
        frame_set_timing(*output, set.pts, set.duration);
    return status;
}

/* Sends at most one frame, so that a backlog does not pile up downstream. Returns 1 if it did. */
static int send_next(SyncFilter *sync)
{
    AVFrame *output = NULL;
    int status = 0;
    int64_t now;
    for (int leader; status >= 0 && !output && (leader = advance(sync, &now)) >= 0;)
        status = combine_set(sync, &sync->inputs[leader], now, &output);
    if (!output)
        return FFMIN(status, 0);
    status = filter_send(&sync->gpu.filter, output);
    return status < 0 ? status : 1;
}

int sync_receive(Filter *filter, int input, AVFrame *frame)
{
    SyncFilter *sync = (SyncFilter *)filter;
    if (sync->finished) {
        av_frame_free(&frame);
        return 0;
    }
    int status = input_queue_add(&sync->inputs[input].queue, filter, frame);
    if (status >= 0)
        status = send_next(sync);
    return FFMIN(status, 0);
}

int sync_request(Filter *filter)
{
    SyncFilter *sync = (SyncFilter *)filter;
    for (int i = 0; i < filter->input_count; i++)
        sync->inputs[i].queue.ended = filter_input_ended(filter, i);
    int status = send_next(sync);
    if (status)
        return FFMIN(status, 0);
    if (sync->finished) {
        status = sync->flush ? sync->flush(sync) : 0;
        release_frames(sync);
        return status < 0 ? status : filter_close_output(filter, sync->end);
    }
    for (int i = 0; status >= 0 && i < filter->input_count; i++)
        status = input_queue_is_starved(&sync->inputs[i].queue) ? filter_request(filter, i) : 0;
    return status;
}
