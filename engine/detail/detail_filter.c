#include "detail_filter.h"

#include <string.h>

#include "plugin/frames.h"

static int make_plan(DetailFilter *self, const Video *video)
{
    const Video wanted = *video;
    const int status =
        detail_plan_make(&self->plan, &wanted, ((const DetailOps *)self->gpu.filter.type->ops)->plan, self);
    self->planned_for = wanted;
    self->plan_is_valid = status >= 0;
    return status;
}

void detail_uninit(Filter *filter)
{
    DetailFilter *self = (DetailFilter *)filter;
    detail_plan_free(&self->plan, &self->gpu.stream);
    gpu_buffer_free(&self->gpu.stream, &self->copies);
    gpu_filter_uninit(filter);
}

int detail_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    DetailFilter *self = (DetailFilter *)filter;
    int status = gpu_filter_open(&self->gpu, inputs, ANY_GPU);
    if (status < 0)
        return status;
    const Video video = input_video(inputs);
    AVBufferRef *input_pool;
    if ((status = make_plan(self, &video)) < 0 ||
        (status = gpu_filter_input_pool(&self->gpu, 0, inputs, &input_pool)) < 0)
        return status;
    return gpu_filter_configure_output(&self->gpu, &video, input_pool, output);
}

int detail_options_changed(Filter *filter)
{
    DetailFilter *self = (DetailFilter *)filter;
    return self->planned_for.width ? make_plan(self, &self->planned_for) : 0;
}

int detail_follow(DetailFilter *self, const AVFrame *frame)
{
    const Video video = video_of_frame(frame);
    const bool planned = self->plan_is_valid && !memcmp(&video, &self->planned_for, sizeof(video));
    const int status = planned ? 0 : make_plan(self, &video);
    return status < 0 ? status : gpu_filter_update_output(&self->gpu, &video, frame->hw_frames_ctx);
}

int detail_copy_frame(DetailFilter *self, const AVFrame *frame, const GpuPicture *to)
{
    const GpuPicture from = gpu_picture_of(frame);
    Pass pass = pass_copying_frame(frame, &self->planned_for);
    return pass_run(&self->gpu.copier, &self->gpu.stream, &pass, &from, to);
}

void detail_drop_cropped_side_data(const DetailFilter *self, const AVFrame *frame, AVFrame *output)
{
    if (frame->width != self->planned_for.width || frame->height != self->planned_for.height)
        frame_drop_side_data(output, side_data_depends_on_size);
}

static int run(DetailFilter *self, const AVFrame *frame, const GpuPicture *out)
{
    GpuPicture in = gpu_picture_of(frame);
    in.width = out->width;
    in.height = out->height;
    int status = 0;
    int64_t bytes;
    if ((frame->crop_left || frame->crop_top || !detail_can_read(&in)) &&
        (status = detail_reserve_pictures(&self->gpu.stream, &self->copies, &in, 1, &bytes)) >= 0)
        status = detail_copy_frame(self, frame, &in);
    return status < 0 ? status : detail_plan_run(&self->plan, &self->gpu.stream, &in, out, NULL);
}

/* Takes `*input` as the output if nothing is to be done to it. */
static int produce(DetailFilter *self, AVFrame **input, AVFrame **output)
{
    if (filter_is_disabled(&self->gpu.filter) || detail_plan_is_idle(&self->plan)) {
        FFSWAP(AVFrame *, *input, *output);
        return gpu_filter_forward(&self->gpu, output);
    }
    int status = gpu_filter_new_frame(&self->gpu, *input, &self->planned_for, output);
    if (status < 0 || (status = gpu_begin(&self->gpu.stream)) < 0)
        return status;
    detail_drop_cropped_side_data(self, *input, *output);
    const GpuPicture out = gpu_picture_of(*output);
    return gpu_end(&self->gpu.stream, run(self, *input, &out));
}

int detail_receive(Filter *filter, int input, AVFrame *frame)
{
    DetailFilter *self = (DetailFilter *)filter;
    AVFrame *output = NULL;
    int status = gpu_filter_import(&self->gpu, input, &frame);
    if (status >= 0 && (status = detail_follow(self, frame)) >= 0)
        status = produce(self, &frame, &output);
    av_frame_free(&frame);
    if (status >= 0)
        return filter_send(filter, output);
    av_frame_free(&output);
    return status;
}

void detail_make_odd(const void *filter, const char *option, int *size)
{
    if (*size % 2 == 0)
        av_log(((const Filter *)filter)->log, AV_LOG_WARNING, "%s must be odd: using %d.\n", option, *size + 1);
    *size |= 1;
}
