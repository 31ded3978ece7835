#include "padder.h"

#include <string.h>

#include "hwctx/pool.h"

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    pairing_by_count.configure(gpu, output);
}

static int make_model(Padder *self)
{
    GpuFilter *gpu = &self->gpu;
    Input *input = gpu->inputs;
    const int status = gpu_pool_get(gpu->pool, self->video.width, self->video.height, &input->current, gpu->filter.log);
    if (status >= 0)
        video_tag_frame(&self->video, input->current);
    input->tags = self->video;
    return status;
}

static int cue_padding(Padder *self, int end, Cue *cue)
{
    self->shows = self->modes[end] == PAD_WITH_CLONES ? SHOWS_CLONE : SHOWS_COLOUR;
    self->added[end]++;
    *cue = (Cue){.used = 1, .pts = self->time, .duration = self->step};
    self->time = av_sat_add64(self->time, self->step);
    return self->gpu.inputs->current ? 0 : make_model(self);
}

static void cue_frame(Padder *self, Cue *cue)
{
    const AVFrame *frame = self->gpu.inputs->current;
    self->shows = SHOWS_FRAME;
    self->frame_is_due = false;
    self->last_pts = frame->pts;
    self->last_duration = frame_get_duration(frame);
    *cue = (Cue){.used = 1,
                 .spent = self->modes[AT_STOP] != PAD_WITH_CLONES || !self->counts[AT_STOP],
                 .pts = frame->pts == AV_NOPTS_VALUE ? frame->pts : av_sat_add64(frame->pts, self->time),
                 .duration = self->last_duration,
                 .number = self->gpu.timeline.first_count++};
}

/* A source may not know when it ended. */
static int64_t end_of_input(const Padder *self)
{
    const GpuFilter *gpu = &self->gpu;
    int64_t end = filter_input_end(&gpu->filter, 0);
    if (gpu->timeline.first_count && end <= self->last_pts && !gpu->filter.as_stock)
        end = end_of_frame(self->last_pts, self->last_duration, gpu->inputs->time_base, gpu->inputs->frame_rate);
    return end == AV_NOPTS_VALUE ? 0 : end;
}

static int next(GpuFilter *gpu, Cue *cue)
{
    Padder *self = (Padder *)gpu;
    Input *input = gpu->inputs;
    if (!self->frame_is_due && input_waiting(input)) {
        input_step(input);
        self->frame_is_due = true;
    }
    if (!self->frame_is_due && !input->ended) {
        cue->missing = 1;
        return 0;
    }
    /* The graph may be freed because the job is over, and padding may have no end. */
    if (gpu->rescuing)
        memcpy(self->counts, self->added, sizeof(self->counts));
    const int end = self->added[AT_START] == self->counts[AT_START] ? AT_STOP : AT_START;
    if (end == AT_STOP && self->frame_is_due) {
        cue_frame(self, cue);
        return 0;
    }
    if (end == AT_STOP && !self->input_is_over) {
        self->input_is_over = true;
        self->time = av_sat_add64(self->time, end_of_input(self));
    }
    const bool has_frame = self->frame_is_due || gpu->timeline.first_count;
    if (self->added[end] != self->counts[end] && (has_frame || self->modes[end] == PAD_WITH_COLOUR))
        return cue_padding(self, end, cue);
    gpu->timeline.is_over = true;
    /* With nothing to add at the end, the stock filter gives the input's time, and forgets the delay. */
    gpu->timeline.end = gpu->filter.as_stock && !self->counts[AT_STOP] ? AV_NOPTS_VALUE : self->time;
    return 0;
}

const Pairing pairing_padded = {configure, next};
