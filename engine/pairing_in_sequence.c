/* One input, then both for a while, then the other, whose timestamps carry on from the first's. */
#include "gpu_filter.h"
#include "plugin/frames.h"
#include "plugin/quirks.h"

enum { FIRST = 1, SECOND = 2 };

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    (void)output;
    gpu->timeline.start = gpu->timeline.second_shift = gpu->timeline.last_of_first = AV_NOPTS_VALUE;
}

static bool keeps_old_times(const GpuFilter *gpu)
{
    return gpu->filter.as_stock && STOCK_TIMES_XFADE_BY_ITS_END;
}

static int64_t in_ticks(const GpuFilter *gpu, int64_t time, AVRational time_base)
{
    return av_rescale_q(time, time_base, gpu->link.time_base);
}

float sequence_remaining(const Turn *turn)
{
    const Timeline *timeline = &turn->gpu->timeline;
    const int64_t length = in_ticks(turn->gpu, timeline->length, AV_TIME_BASE_Q);
    const int64_t elapsed = av_sat_sub64(turn->pts, timeline->start);
    return elapsed < length ? 1 - (float)elapsed / (float)length : 0;
}

/* Where the second input's next frame falls. Its first goes at `first`. */
static int64_t second_time(GpuFilter *gpu, int64_t first)
{
    const Input *second = &gpu->inputs[1];
    const int64_t own = in_ticks(gpu, input_peek(second)->pts, second->time_base);
    if (gpu->timeline.second_shift == AV_NOPTS_VALUE)
        gpu->timeline.second_shift = av_sat_sub64(first, own);
    return av_sat_add64(own, gpu->timeline.second_shift);
}

/* With rates that vary, the transition may have used too few of its frames. It then skips ahead. */
static void continue_with_second(GpuFilter *gpu, Cue *cue)
{
    const Timeline *timeline = &gpu->timeline;
    Input *second = &gpu->inputs[1];
    input_clear(&gpu->inputs[0]);
    while (!cue->used && input_waiting(second)) {
        cue->pts = second_time(gpu, timeline->end == AV_NOPTS_VALUE ? 0 : timeline->end);
        input_step(second);
        cue->duration = in_ticks(gpu, frame_get_duration(second->current), second->time_base);
        cue->used = cue->pts > timeline->last_of_first ? SECOND : 0;
    }
    cue->missing = SECOND;
}

static void continue_with_first(GpuFilter *gpu, Cue *cue)
{
    Timeline *timeline = &gpu->timeline;
    const AVFrame *frame = input_peek(&gpu->inputs[0]);
    if (frame && timeline->start == AV_NOPTS_VALUE)
        timeline->start = av_sat_add64(frame->pts, in_ticks(gpu, timeline->offset, AV_TIME_BASE_Q));
    const bool overlaps = frame && frame->pts >= timeline->start;
    cue->missing = frame ? SECOND : FIRST;
    if (!frame || (overlaps && !input_waiting(&gpu->inputs[1])))
        return;
    if (overlaps) {
        if (keeps_old_times(gpu))
            timeline->second_shift = AV_NOPTS_VALUE;
        second_time(gpu, frame->pts);
        input_step(&gpu->inputs[1]);
        timeline->first_is_over =
            av_sat_sub64(frame->pts, timeline->start) > in_ticks(gpu, timeline->length, AV_TIME_BASE_Q);
    }
    input_step(&gpu->inputs[0]);
    cue->used = overlaps ? FIRST | SECOND : FIRST;
    cue->pts = timeline->last_of_first = frame->pts;
    cue->duration = frame_get_duration(frame);
}

static int64_t end_as_stock(const GpuFilter *gpu)
{
    const int64_t end = filter_input_end(&gpu->filter, 1);
    const AVFrame *unused = gpu->timeline.first_is_over ? NULL : input_peek(&gpu->inputs[0]);
    if (keeps_old_times(gpu))
        return unused ? unused->pts : gpu->timeline.last_of_first;
    if (end == AV_NOPTS_VALUE || gpu->timeline.second_shift == AV_NOPTS_VALUE)
        return gpu->timeline.end;
    return av_sat_add64(in_ticks(gpu, end, gpu->inputs[1].time_base), gpu->timeline.second_shift);
}

static int next(GpuFilter *gpu, Cue *cue)
{
    Timeline *timeline = &gpu->timeline;
    for (int i = timeline->first_is_over; i < 2; i++) {
        if (input_waiting(&gpu->inputs[i]) && input_peek(&gpu->inputs[i])->pts == AV_NOPTS_VALUE)
            return FILTER_ERROR(gpu, "A frame of input %d has no timestamp: give it one with setpts.", i);
    }
    if (timeline->first_is_over || (gpu->inputs[0].ended && !input_waiting(&gpu->inputs[0])))
        continue_with_second(gpu, cue);
    else
        continue_with_first(gpu, cue);

    cue->spent = cue->used;
    if (cue->used)
        timeline->end = end_of_frame(cue->pts, cue->duration, gpu->link.time_base, gpu->link.frame_rate);
    else
        timeline->is_over = gpu->inputs[cue->missing == SECOND].ended;
    if (timeline->is_over && gpu->filter.as_stock && timeline->last_of_first >= timeline->start)
        timeline->end = end_as_stock(gpu);
    return 0;
}

const Pairing pairing_in_sequence = {configure, next};
