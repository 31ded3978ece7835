#include "retiming.h"

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    pairing_by_count.configure(gpu, output);
}

static bool retime(GpuFilter *gpu, Cue *cue)
{
    void *log = gpu->filter.log;
    if (frame_is_interlaced(gpu->inputs->current))
        av_log(log, AV_LOG_WARNING, "Interlaced frame found - the output will not be correct.\n");
    if (cue->pts == AV_NOPTS_VALUE) {
        av_log(log, AV_LOG_WARNING, "Ignoring frame without PTS.\n");
        return false;
    }
    cue->pts = av_rescale_q(cue->pts, gpu->inputs->time_base, gpu->link.time_base);
    if (gpu->admitted && cue->pts == gpu->inputs->time) {
        av_log(log, AV_LOG_WARNING, "Ignoring frame with same PTS.\n");
        return false;
    }
    if (cue->pts < gpu->inputs->time)
        av_log(log, AV_LOG_WARNING, "PTS discontinuity.\n");
    gpu->inputs->time = cue->pts;
    return true;
}

static int next(GpuFilter *gpu, Cue *cue)
{
    int status;
    do {
        *cue = (Cue){0};
        status = pairing_by_count.next(gpu, cue);
    } while (status >= 0 && cue->used && !retime(gpu, cue));
    return status;
}

const Pairing pairing_retimed = {configure, next};
