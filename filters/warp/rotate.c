/* rotate_cuvf: turns the picture clockwise about its centre, by any angle. */
#include <string.h>

#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>

#include "engine/expression.h"
#include "engine/warp/warp_filter.h"
#include "hwctx/pool.h"

#define STOCK_FRACTION 65536.0 /* of its sines and cosines */

typedef struct Rotate {
    WarpFilter base;
    char *angle_text, *size_texts[2], *fill_text;
    int is_bilinear;

    Expression angle, sides[2];
    Variables variables;
    uint8_t fill[4];
} Rotate;

#define STATE Rotate
static const AVOption options[] = {
    OPTION_STRING("angle", angle_text, "0", "clockwise, in radians", RUNTIME),
    OPTION_STRING("a", angle_text, "0", "clockwise, in radians", RUNTIME),
    OPTION_STRING("out_w", size_texts[0], "iw", "output width"),
    OPTION_STRING("ow", size_texts[0], "iw", "output width"),
    OPTION_STRING("out_h", size_texts[1], "ih", "output height"),
    OPTION_STRING("oh", size_texts[1], "ih", "output height"),
    OPTION_STRING("fillcolor", fill_text, "black", "colour around the picture"),
    OPTION_STRING("c", fill_text, "black", "colour around the picture"),
    OPTION_BOOL("bilinear", is_bilinear, 1, "interpolate"),
    WARP_OPTIONS,
};

static const VariableName names[] = {SIZE_VARIABLES("in_w", "in_h", in),
                                     SIZE_VARIABLES("iw", "ih", in),
                                     SIZE_VARIABLES("out_w", "out_h", out),
                                     SIZE_VARIABLES("ow", "oh", out),
                                     CHROMA_VARIABLES,
                                     TIME_VARIABLES,
                                     {0}};

static double turned_width(void *variables, double angle)
{
    const double *in = ((const Variables *)variables)->in;
    return fabs(in[0] * cos(angle)) + fabs(in[1] * sin(angle));
}

static double turned_height(void *variables, double angle)
{
    return turned_width(variables, angle + M_PI_2);
}

static const OwnFunctions functions = {"rotw, roth", (const char *const[]){"rotw", "roth", NULL},
                                       (double (*const[])(void *, double)){turned_width, turned_height}};

static int read_angle(Filter *filter)
{
    Rotate *self = (Rotate *)filter;
    return expression_parse(filter, &self->angle, "angle", self->angle_text, names);
}

static int init(Filter *filter)
{
    Rotate *self = (Rotate *)filter;
    const char *fill = self->fill_text ? self->fill_text : "";
    /* The parser logs why. */
    int status = strcmp(fill, "none") != 0 ? av_parse_color(self->fill, fill, -1, filter->log) : 0;
    self->angle.functions = self->sides[0].functions = self->sides[1].functions = &functions;
    for (int axis = 0; status >= 0 && axis < 2; axis++)
        status = expression_parse(filter, &self->sides[axis], axis ? "oh" : "ow", self->size_texts[axis], names);
    return status < 0 ? status : read_angle(filter);
}

static void uninit(Filter *filter)
{
    Rotate *self = (Rotate *)filter;
    expression_free(&self->angle);
    for (int axis = 0; axis < 2; axis++)
        expression_free(&self->sides[axis]);
    warp_filter_uninit(filter);
}

/* Each side may use the other's result, so the width is worked out twice. */
static int find_output(Rotate *self, const Video *in, Video *out)
{
    Variables *variables = &self->variables;
    const double *size = variables->out;
    if (variables->in[0] != in->width || variables->in[1] != in->height) {
        *variables = variables_for(in);
        for (int turn = 0; turn < 3; turn++)
            variables->out[turn % 2] = expression_value(&self->sides[turn % 2], variables);
    }
    if (!(size[0] >= 0.5 && size[1] >= 0.5 && fmax(size[0], size[1]) < GPU_MAX_SIDE + 0.5))
        return FILTER_ERROR(self, "Cannot rotate into %gx%g: give ow and oh from 1 to %d, without n or t.", size[0],
                            size[1], GPU_MAX_SIDE);
    *out = resized_video(&self->base.gpu, in, (int)(size[0] + 0.5), (int)(size[1] + 0.5));
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    const Video in = input_video(inputs);
    Video out;
    const int status = find_output((Rotate *)filter, &in, &out);
    return status < 0 ? status : warp_filter_configure((WarpFilter *)filter, &out, inputs, output);
}

/* `lag` moves the input's centre up and to the left. */
static Matrix turning(double cosine, double sine, const Video *in, const Video *out, const double block[2], double lag)
{
    const double from[] = {ceil(in->width / block[0]) / 2 - lag, ceil(in->height / block[1]) / 2 - lag};
    const double to[] = {ceil(out->width / block[0]) / 2, ceil(out->height / block[1]) / 2};
    return (Matrix){{{cosine, sine, from[0] - cosine * to[0] - sine * to[1]},
                     {-sine, cosine, from[1] + sine * to[0] - cosine * to[1]},
                     {0, 0, 1}}};
}

/* The stock filter rounds positions and samples down, and repeats the edge for a pixel or two. */
static void turn_as_stock(const Rotate *self, double angle, const Video *in, const Video *out, Warp *warp)
{
    const double cosine = rint(cos(angle) * STOCK_FRACTION) / STOCK_FRACTION;
    const double sine = rint(sin(angle) * STOCK_FRACTION) / STOCK_FRACTION;
    const double lag = self->is_bilinear ? 0 : 0.5;
    warp->matrix = turning(cosine, sine, in, out, (const double[]){1, 1}, lag);
    warp->chroma_matrix = turning(cosine, sine, in, out, self->variables.chroma, lag);
    warp->rounds_down = warp->has_hard_edges = true;
    warp->fill_is_unseen = false;
    for (int axis = 0; axis < 2; axis++) {
        warp->reach[axis][0] = 0.5 + lag;
        warp->reach[axis][1] = 1.5 - lag;
    }
    Paint paint = self->base.stage.fill.paint;
    paint_round_as_stock(&paint, in, av_pix_fmt_desc_get(self->base.gpu.filter.as_stock->output.format));
    memcpy(warp->fill, paint.samples, sizeof(warp->fill));
}

static int process(Filter *filter, Turn *turn)
{
    Rotate *self = (Rotate *)filter;
    const Video in = video_of_frame(turn->inputs[0]);
    Video out;
    int status = find_output(self, &in, &out);
    if (status < 0)
        return status;
    if (turn->disabled && in.width == out.width && in.height == out.height) {
        status = output_update(turn->gpu, &out, turn->inputs[0]->hw_frames_ctx);
        return status < 0 ? status : turn_pass_on(turn, 0, &(AVFrame *){NULL});
    }
    Warp warp = warp_filter_start(&self->base, self->is_bilinear ? SHAPE_BILINEAR : SHAPE_NEAREST);
    if ((status = warp_fill_with(&self->base.stage, &warp, self->fill, turn->inputs[0], filter->log)) < 0)
        return status;
    variables_set_time(&self->variables, turn->number, turn->pts, &turn->gpu->link);
    double angle = turn->disabled ? 0 : expression_value(&self->angle, &self->variables);
    angle = isfinite(angle) ? angle : 0;
    if (filter->as_stock)
        turn_as_stock(self, angle, &in, &out, &warp);
    else
        warp.matrix = turning(cos(angle), sin(angle), &in, &out, (const double[]){1, 1}, 0);
    return warp_filter_run(&self->base, turn, &warp, &out);
}

const GpuFilterType rotate_filter = {
    GPU_FILTER("rotate_cuvf", "Rotate the picture by any angle on the GPU.", options, FILTER_TIMELINE),
    .needs = TIDY_FRAMES,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .options_changed = read_angle,
    .process = process,
};

static int adapt(Swap *swap)
{
    const bool resizes = swap->output.width != swap->inputs->width || swap->output.height != swap->inputs->height;
    return resizes && setting_given(&swap->settings, "enable") ? swap_refuse(swap, "enable with another size") : 0;
}

const Twin rotate_twin = {"rotate", &rotate_filter.type, 0, adapt, read_tags_to_draw};
