#include "detail_filter.h"

#include <string.h>

#include "engine/view.h"

_Static_assert(TIDY_ALIGNMENT % DETAIL_ALIGNMENT == 0, "tidy frames are what the kernels can read");

static int make_plan(DetailFilter *self, const Video *video)
{
    const Video wanted = *video;
    const int status =
        detail_plan_make(&self->plan, &wanted, ((const DetailOps *)type_of(&self->gpu)->base)->plan, self);
    self->planned_for = wanted;
    self->plan_is_valid = status >= 0;
    return status;
}

void detail_uninit(Filter *filter)
{
    DetailFilter *self = (DetailFilter *)filter;
    detail_plan_free(&self->plan, &self->gpu.stream);
}

int detail_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    (void)output;
    const Video video = input_video(inputs);
    return make_plan((DetailFilter *)filter, &video);
}

int detail_options_changed(Filter *filter)
{
    DetailFilter *self = (DetailFilter *)filter;
    return self->planned_for.width ? make_plan(self, &self->planned_for) : 0;
}

int detail_process(Filter *filter, Turn *turn)
{
    DetailFilter *self = (DetailFilter *)filter;
    const AVFrame *frame = turn->inputs[0];
    const Video video = video_of_frame(frame);
    const int added = bits_added(frame);
    const bool is_planned =
        self->plan_is_valid && !memcmp(&video, &self->planned_for, sizeof(video)) && added == self->bits_added;
    self->bits_added = added;
    int status = is_planned ? 0 : make_plan(self, &video);
    if (status < 0)
        return status;
    AVFrame *output;
    if (turn->disabled || detail_plan_is_idle(&self->plan))
        return turn_pass_on(turn, 0, &output);
    if ((status = turn_new_output(turn, frame, &video, &output)) < 0)
        return status;

    FrameWindow window = {0};
    for (int i = 0; i < 2 * self->gpu.later; i++)
        window.offsets[i] =
            (intptr_t)turn_nearest(turn, (i / 2 + 1) * (i % 2 ? 1 : -1))->inputs[0]->data[0] - (intptr_t)frame->data[0];
    const GpuPicture in = gpu_picture_of(frame);
    const GpuPicture out = gpu_picture_of(output);
    return detail_plan_run(&self->plan, &self->gpu.stream, &in, &out, &window);
}

void detail_make_odd(const void *filter, const char *option, int *size)
{
    if (*size % 2 == 0)
        av_log(((const Filter *)filter)->log, AV_LOG_WARNING, "%s must be odd: using %d.\n", option, *size + 1);
    *size |= 1;
}
