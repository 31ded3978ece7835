/* The pairing by count, which is also that of every filter with one input. */
#include "gpu_filter.h"
#include "plugin/frames.h"

int64_t end_of_frame(int64_t pts, int64_t duration, AVRational time_base, AVRational frame_rate)
{
    if (duration <= 0 && frame_rate.num > 0 && frame_rate.den > 0)
        duration = av_rescale_q(1, av_inv_q(frame_rate), time_base);
    return pts == AV_NOPTS_VALUE ? pts : av_sat_add64(pts, FFMAX(duration, 0));
}

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    output->time_base = gpu->inputs[gpu->lead].time_base;
    output->frame_rate = gpu->inputs[gpu->lead].frame_rate;
}

static int next(GpuFilter *gpu, Cue *cue)
{
    const int count = gpu->filter.input_count;
    for (int i = 0; i < count; i++) {
        if (!input_waiting(&gpu->inputs[i])) {
            cue->missing |= UINT64_C(1) << i;
            gpu->timeline.is_over |= gpu->inputs[i].ended;
        }
    }
    if (cue->missing)
        return 0;
    for (int i = 0; i < count; i++)
        input_step(&gpu->inputs[i]);
    const AVFrame *lead = gpu->inputs[gpu->lead].current;
    cue->used = cue->spent = UINT64_MAX >> (64 - count);
    cue->pts = lead->pts;
    cue->duration = frame_get_duration(lead);
    cue->number = gpu->timeline.first_count++;
    return 0;
}

const Pairing pairing_by_count = {configure, next};
