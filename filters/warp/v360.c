/* v360_cuvf: turns one projection of the sphere into another. */
#include "v360.h"

#include <string.h>

#include <libavutil/avstring.h>

#include "hwctx/pool.h"

static bool has_kind(int kind)
{
    return projection_facts(kind)->size[0] > 0;
}

static int read_faces(const V360 *self, const V360End *end, Projection *projection)
{
    const bool is_input = end == &self->in;
    const char *prefix = is_input ? "in" : "out";
    if (!has_kind(end->kind))
        return FILTER_ERROR(self, "The %sput projection %d is not supported: name one, such as equirect.", prefix,
                            end->kind);
    projection->kind = end->kind;
    projection->as_stock = self->base.gpu.filter.as_stock;
    const char *fault = cube_lay_out(projection, end->face_order, end->face_turns, is_input);
    return fault ? FILTER_ERROR(self, "Bad %s_%s.", prefix, fault) : 0;
}

/* As with the twin, the angles are used up, unless reset_rot has each command start anew. */
static int add_rotation(V360 *self)
{
    static const char letters[] = "ypr";
    const char *order = self->angle_order ? self->angle_order : "";
    if (strspn(order, "yprYPR") < 3)
        return FILTER_ERROR(self, "Bad rorder '%s': give three of the letters y, p and r.", order);
    if (self->resets)
        self->rotation = matrix_identity();
    for (int i = 0; i < 3; i++) {
        const int which = (int)(strchr(letters, av_tolower(order[i])) - letters);
        self->rotation = matrix_product(self->rotation, sphere_turn(which, self->angles[which]));
    }
    if (self->resets <= 0) {
        memset(self->angles, 0, sizeof(self->angles));
        self->resets = 0;
    }
    return 0;
}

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
    self->rotation = matrix_identity();
    int status = read_faces(self, &self->in, &self->sphere.in);
    if (status >= 0)
        status = read_faces(self, &self->out, &self->sphere.out);
    return status < 0 ? status : add_rotation(self);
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

/* As with the twin, a diagonal field of view overwrites the other two. */
static int set_view(V360 *self, V360End *end, const int size[2], Projection *projection)
{
    for (int axis = 0; axis < 2; axis++) {
        if (end->diagonal_fov > 0)
            end->fov[axis] = (float)projection_split_diagonal(end->kind, end->diagonal_fov, size, axis);
        const double fov = end->fov[axis] > 0 ? end->fov[axis] : projection_facts(end->kind)->fov[axis];
        if (!projection_set_fov(projection, axis, fov) && !projection->as_stock)
            return FILTER_ERROR(
                self, "The %sput's %s field of view is %g degrees%s: in this projection it must be under 180.",
                end == &self->in ? "in" : "out", axis ? "vertical" : "horizontal", fov,
                end->diagonal_fov > 0 ? ", from the diagonal one" : "");
    }
    projection->pad = end->pad;
    projection->pad_pixels = end->pad_pixels;
    return 0;
}

static int renew_curve(V360 *self)
{
    Sphere *sphere = &self->sphere;
    int status = set_view(self, &self->in, self->eye.in, &sphere->in);
    if (status < 0 || (status = set_view(self, &self->out, self->eye.out, &sphere->out)) < 0)
        return status;
    double signs[3];
    for (int i = 0; i < 3; i++)
        signs[i] = self->flips[i] ? -1 : 1;
    sphere->rotation = matrix_product(matrix_diagonal(signs), self->rotation);
    sphere->offsets[0] = self->offsets[0];
    sphere->offsets[1] = self->offsets[1];
    self->curve = sphere_curve(sphere, self->curve.revision + 1);
    return 0;
}

static int options_changed(Filter *filter)
{
    V360 *self = (V360 *)filter;
    const int status = add_rotation(self);
    return status < 0 || !self->eye.in[0] ? status : renew_curve(self);
}

static int eyes_along(const V360End *end, int axis)
{
    return end->stereo == (axis ? TOP_AND_BOTTOM : SIDE_BY_SIDE) ? 2 : 1;
}

/* Without w and h, it has about the input's detail. One of them is enough for a flat view. */
static int choose_size(const V360 *self, const int in[2], double out[2])
{
    const V360End *end = &self->out;
    const bool turns = self->sphere.input_is_transposed != self->sphere.output_is_transposed;
    const bool has_shape = end->kind == FLAT && end->fov[0] > 0 && end->fov[1] > 0 && end->diagonal_fov == 0;
    if (!self->size[0] != !self->size[1] && !has_shape)
        return FILTER_ERROR(self, "Give both w and h. One is enough only for output=flat with h_fov and v_fov.");
    for (int axis = 0; axis < 2; axis++) {
        const int from = axis ^ turns;
        if (self->size[axis])
            out[axis] = self->size[axis];
        else if (self->size[!axis])
            out[axis] = self->size[!axis] * fabs(tan(end->fov[axis] * M_PI / 360) / tan(end->fov[!axis] * M_PI / 360));
        else
            out[axis] =
                in[from] * projection_facts(end->kind)->size[from] / projection_facts(self->in.kind)->size[from];
    }
    return 0;
}

static int follow_size(V360 *self, const Video *in)
{
    const StockPlace *stock = self->base.gpu.filter.as_stock;
    const int eye[] = {in->width / eyes_along(&self->in, 0), in->height / eyes_along(&self->in, 1)};
    if (!eye[0] || !eye[1])
        return FILTER_ERROR(self, "An input of %dx%d has no room for two eyes: check in_stereo.", in->width,
                            in->height);
    if (!memcmp(eye, self->eye.in, sizeof(eye)))
        return 0;
    double size[2];
    const int status = choose_size(self, eye, size);
    for (int axis = 0; status >= 0 && axis < 2; axis++) {
        self->eye.in[axis] = eye[axis];
        self->eye.out[axis] = stock ? (axis ? stock->output.height : stock->output.width) / eyes_along(&self->out, axis)
                                    : (int)fmin(fmax(rint(size[axis]), 1), INT_MAX >> 1);
    }
    return status < 0 ? status : renew_curve(self);
}

static int find_output(V360 *self, const Video *in, Video *out)
{
    Layout layout;
    layout_of(in->format, &layout);
    if (self->masks && !layout.has_alpha)
        return FILTER_ERROR(self, "alpha_mask needs an input with alpha: put scale_cuvf=format=yuva420p before it.");
    const int status = follow_size(self, in);
    *out = warp_filter_video(&self->base, in, self->eye.out[0] * eyes_along(&self->out, 0),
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
    .options_changed = options_changed,
    .process = process,
};

/* The stock filter then reads or writes past the end of its chroma. */
static bool splits_chroma(const Swap *swap, const char *option, const LinkInfo *link)
{
    Layout layout;
    return layout_of(link->format, &layout) &&
           ((setting_is(&swap->settings, option, "sbs") && link->width / 2 % (1 << layout.chroma_shift_x)) ||
            (setting_is(&swap->settings, option, "tb") && link->height / 2 % (1 << layout.chroma_shift_y)));
}

static int adapt(Swap *swap)
{
    const StockSettings *settings = &swap->settings;
    if (!setting_is(settings, "out_stereo", "2d") &&
        (splits_chroma(swap, "in_stereo", swap->inputs) || splits_chroma(swap, "out_stereo", &swap->output)))
        return swap_refuse(swap, "an eye that starts between chroma samples");
    /* Under its mask, the stock filter repeats such a picture all round. */
    if (setting_given(settings, "alpha_mask") && setting_is(settings, "input", "e,equirect") &&
        (setting_given(settings, "ih_fov") || setting_given(settings, "iv_fov") || setting_given(settings, "id_fov")))
        return swap_refuse(swap, "alpha_mask on part of an equirect");
    return 0;
}

const Twin v360_twin = {"v360", &v360_filter.type, 0, adapt};
