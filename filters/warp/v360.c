/* v360_cuvf: turns one projection of the sphere into another. */
#include "v360.h"

#include "hwctx/pool.h"

static bool is_stale_within_projection(enum AVFrameSideDataType type)
{
    return side_data_depends_on_size(type) && type != AV_FRAME_DATA_SPHERICAL;
}

static bool is_stale_with_eyes(enum AVFrameSideDataType type)
{
    return side_data_depends_on_size(type) || type == AV_FRAME_DATA_STEREO3D;
}

static int init(Filter *filter)
{
    V360 *self = (V360 *)filter;
    if (self->in.stereo != self->out.stereo)
        self->base.is_stale = is_stale_with_eyes;
    else if (self->in.kind == EQUIRECT && self->out.kind == EQUIRECT &&
             self->out.fov[0] + self->out.fov[1] + self->out.diagonal_fov == 0)
        self->base.is_stale = is_stale_within_projection;
    return v360_view_init(self);
}

static void uninit(Filter *filter)
{
    V360 *self = (V360 *)filter;
    warp_stage_free(&self->second_eye, &self->base.gpu.stream);
    warp_filter_uninit(filter);
}

/* FFmpeg then converts software frames to a format with alpha. */
static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)output;
    if (!((V360 *)filter)->masks)
        return 0;
    const int count = inputs->format_count;
    inputs->format_count = 0;
    for (int i = 0; i < count; i++) {
        Layout layout;
        if (!layout_of(inputs->formats[i], &layout) || layout.has_alpha)
            offer_format(inputs, inputs->formats[i]);
    }
    return 0;
}

static int find_output(V360 *self, const Video *in, Video *out)
{
    if (self->masks && !format_has_alpha(in->format))
        return FILTER_ERROR(self, "alpha_mask needs an input with alpha: put scale_cuvf=format=yuva420p before it.");
    const int status = v360_view_follow_size(self, in);
    *out = resized_video(&self->base.gpu, in, self->eye.out[0] * eyes_along(&self->out, 0),
                         self->eye.out[1] * eyes_along(&self->out, 1));
    return status;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    const Video in = input_video(inputs);
    Video out;
    const int status = find_output((V360 *)filter, &in, &out);
    return status < 0 ? status : warp_filter_configure((WarpFilter *)filter, &out, inputs, output);
}

static Image image_of_eye(const AVFrame *frame, const V360End *end, const int size[2], int eye)
{
    const GpuPicture picture = gpu_picture_of(frame);
    Video video = video_of_frame(frame);
    video.width = size[0];
    video.height = size[1];
    return image_of(&picture, &video, eye * (eyes_along(end, 0) - 1) * size[0],
                    eye * (eyes_along(end, 1) - 1) * size[1]);
}

static int process(Filter *filter, Turn *turn)
{
    V360 *self = (V360 *)filter;
    const AVFrame *frame = turn->inputs[0];
    const Video in = video_of_frame(frame);
    Video out;
    AVFrame *output;
    Warp warp = warp_filter_start(&self->base, v360_shape(self));
    int status = find_output(self, &in, &out);
    if (status < 0 ||
        (status = warp_fill_with(&self->base.stage, &warp, (const uint8_t[4]){0}, frame, filter->log)) < 0 ||
        (status = warp_filter_new_output(turn, &out, &output)) < 0)
        return status;
    warp.curve = &self->curve;
    warp.masks = self->masks;
    warp.rounds_down = filter->as_stock;
    sphere_set_edges(&self->sphere, &warp);
    const bool eyes_differ = (self->eye.in[0] | self->eye.in[1] | self->eye.out[0] | self->eye.out[1]) & 1;
    for (int eye = 0; status >= 0 && eye <= (self->out.stereo != MONO); eye++) {
        const Image from = image_of_eye(frame, &self->in, self->eye.in, eye);
        const Image to = image_of_eye(output, &self->out, self->eye.out, eye);
        status =
            warp_run(eye && eyes_differ ? &self->second_eye : &self->base.stage, &turn->gpu->stream, &warp, &from, &to);
    }
    return status;
}

const GpuFilterType v360_filter = {
    GPU_FILTER("v360_cuvf", "Convert between projections of 360-degree video on the GPU.", v360_options, 0),
    .needs = TIDY_FRAMES,
    .init = init,
    .uninit = uninit,
    .offer = offer,
    .configure = configure,
    .options_changed = v360_view_options_changed,
    .process = process,
};
