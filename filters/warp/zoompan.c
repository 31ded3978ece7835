/* zoompan_cuvf: makes frames of a window that moves over each input frame. */
#include "engine/expression.h"
#include "engine/gather/outputs.h"
#include "engine/warp/warp_filter.h"

#define MOST_ZOOM 10
#define STOCK_FRACTION 65536.0 /* of swscale's steps */

enum { X, Y, ZOOM, DURATION, EXPRESSIONS };

typedef struct ZoomVariables {
    Variables common; /* `n` and `t` are the input's */
    double zoom, duration, frame;
    double last_place[2], last_zoom, last_duration; /* as the input frame before ended */
    double taken, sent, out_time;
} ZoomVariables;

typedef struct Zoompan {
    WarpFilter base;
    char *texts[EXPRESSIONS];
    int size[2];
    AVRational rate;

    Expression expressions[EXPRESSIONS];
    ZoomVariables variables;
    AVRational input_time_base;
} Zoompan;

#define STATE Zoompan
static const AVOption options[] = {
    OPTION_STRING("zoom", texts[ZOOM], "1", "magnification, from 1 to 10"),
    OPTION_STRING("z", texts[ZOOM], "1", "magnification, from 1 to 10"),
    OPTION_STRING("x", texts[X], "0", "left edge of the window"),
    OPTION_STRING("y", texts[Y], "0", "top edge of the window"),
    OPTION_STRING("d", texts[DURATION], "90", "frames to make of each input frame"),
    OPTION(IMAGE_SIZE, "s", size, "output size", .default_val.str = "hd720"),
    OPTION(VIDEO_RATE, "fps", rate, "frame rate of the output", .default_val.str = "25", .max = INT_MAX),
    WARP_OPTIONS,
};

#define OWN(name, field) OWN_VARIABLE(name, ZoomVariables, field)
static const VariableName names[] = {
    GEOMETRY_VARIABLES,
    PLACE_VARIABLES,
    VARIABLE("in", n),
    VARIABLE("in_time", t),
    VARIABLE("it", t),
    OWN("on", sent),
    OWN("out_time", out_time),
    OWN("time", out_time),
    OWN("ot", out_time),
    OWN("frame", frame),
    OWN("zoom", zoom),
    OWN("duration", duration),
    OWN("px", last_place[0]),
    OWN("py", last_place[1]),
    OWN("pzoom", last_zoom),
    OWN("pduration", last_duration),
    {0},
};

static int init(Filter *filter)
{
    static const char *const option_names[] = {"x", "y", "zoom", "d"};
    Zoompan *self = (Zoompan *)filter;
    self->variables.zoom = 1;
    int status = 0;
    for (int i = 0; status >= 0 && i < EXPRESSIONS; i++)
        status = expression_parse(filter, &self->expressions[i], option_names[i], self->texts[i], names);
    return status;
}

static void uninit(Filter *filter)
{
    Zoompan *self = (Zoompan *)filter;
    for (int i = 0; i < EXPRESSIONS; i++)
        expression_free(&self->expressions[i]);
    warp_filter_uninit(filter);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Zoompan *self = (Zoompan *)filter;
    self->input_time_base = inputs->time_base;
    /* Photos of different sizes make the tool rebuild its graph. Stock then starts again at 0, and loses frames. */
    if (!filter->as_stock) {
        filter->carried = &self->variables;
        filter->carried_size = sizeof(self->variables);
    }
    output->frame_rate = self->rate;
    output->time_base = av_inv_q(self->rate);
    const Video in = input_video(inputs);
    const Video out = resized_video(&self->base.gpu, &in, self->size[0], self->size[1]);
    return warp_filter_configure(&self->base, &out, inputs, output);
}

/* NaN gives `low`. */
static double value_within(const Zoompan *self, int which, double low, double high)
{
    return fmin(fmax(expression_value(&self->expressions[which], &self->variables.common), low), high);
}

static void start_frame(Zoompan *self, const Turn *turn, const Video *in)
{
    const StockPlace *stock = self->base.gpu.filter.as_stock;
    ZoomVariables *variables = &self->variables;
    Video seen = *in;
    seen.aspect = stock ? stock->inputs->aspect : in->aspect;
    variables_set_input(&variables->common, &seen);
    variables->common.n = variables->taken++;
    for (int axis = 0; axis < 2; axis++) {
        variables->common.out[axis] = self->size[axis];
        variables->last_place[axis] = variables->common.place[axis];
        variables->common.place[axis] = 0;
    }
    variables->last_zoom = variables->zoom;
    variables->last_duration = variables->duration;
    variables->zoom = 1;
    /* In the stock filter, `d` sees the time of the frame before. */
    const double time = expression_time(turn->pts, self->input_time_base);
    variables->common.t = stock ? variables->common.t : time;
    variables->duration = trunc(value_within(self, DURATION, 0, INT_MAX));
    variables->common.t = time;
}

/* Moves the window on, and gives its size. */
static void move_window(Zoompan *self, int frame, double window[2])
{
    ZoomVariables *variables = &self->variables;
    variables->frame = frame;
    variables->out_time = variables->sent * av_q2d(av_inv_q(self->rate));
    variables->zoom = value_within(self, ZOOM, 1, MOST_ZOOM);
    for (int axis = 0; axis < 2; axis++) {
        const double side = variables->common.in[axis];
        window[axis] = side * (1 / variables->zoom);
        window[axis] = self->base.gpu.filter.as_stock ? fmax(floor(window[axis]), 1) : window[axis];
        variables->common.place[axis] = value_within(self, axis, 0, side - window[axis]);
    }
}

static Matrix stretch_as_stock(const Component *in, const Component *out)
{
    const double across = rint(STOCK_FRACTION * in->x.count / out->x.count) / STOCK_FRACTION;
    const double down = rint(STOCK_FRACTION * in->y.count / out->y.count) / STOCK_FRACTION;
    return matrix_diagonal((const double[]){across, down, 1});
}

/* The stock filter cuts the window out at whole chroma samples, and scales that. */
static Image cut_as_stock(const Zoompan *self, const AVFrame *frame, const double window[2], const Image *out,
                          Warp *warp)
{
    const Variables *common = &self->variables.common;
    const GpuPicture picture = gpu_picture_of(frame);
    Video video = video_of_frame(frame);
    video.width = (int)window[0];
    video.height = (int)window[1];
    const Image in = image_of(&picture, &video, whole_chroma(common, 0, (int)common->place[0]),
                              whole_chroma(common, 1, (int)common->place[1]));
    warp->matrix = stretch_as_stock(&in.components[0], &out->components[0]);
    warp->chroma_matrix = stretch_as_stock(&in.components[1], &out->components[1]);
    return in;
}

static int show_window(Zoompan *self, const AVFrame *frame, const double window[2], const AVFrame *output)
{
    const double *place = self->variables.common.place;
    Warp warp = warp_filter_start(&self->base, SHAPE_SHARP_BICUBIC);
    warp.antialiasing = self->base.antialiases ? ANTIALIAS_ANY_SHRINKING : ANTIALIAS_NEVER;
    warp.matrix =
        (Matrix){{{window[0] / self->size[0], 0, place[0]}, {0, window[1] / self->size[1], place[1]}, {0, 0, 1}}};
    const Image out = image_of_frame(output);
    const Image in = warp.by_plane ? cut_as_stock(self, frame, window, &out, &warp) : image_of_frame(frame);
    return warp_run(&self->base.stage, &self->base.gpu.stream, &warp, &in, &out);
}

static int process(Filter *filter, Turn *turn)
{
    Zoompan *self = (Zoompan *)filter;
    const Video in = video_of_frame(turn->inputs[0]);
    const Video out = resized_video(&self->base.gpu, &in, self->size[0], self->size[1]);
    if (!turn->round)
        start_frame(self, turn, &in);
    double window[2];
    move_window(self, turn->round, window);
    turn->again = turn->round + 1 < self->variables.duration && turn_may_go_on(turn);

    AVFrame *output;
    const int status =
        filter->as_stock ? turn_new_bare_output_of(turn, &out, &output) : warp_filter_new_output(turn, &out, &output);
    if (status < 0)
        return status;
    frame_set_timing(output, (int64_t)self->variables.sent++, !filter->as_stock);
    if (turn->round)
        av_frame_remove_side_data(output, AV_FRAME_DATA_A53_CC);
    return show_window(self, turn->inputs[0], window, output);
}

/* The stock filter gives the end in the input's time base. */
static int end(Filter *filter)
{
    Zoompan *self = (Zoompan *)filter;
    self->base.gpu.timeline.end = filter->as_stock ? filter_input_end(filter, 0) : (int64_t)self->variables.sent;
    return 0;
}

const GpuFilterType zoompan_filter = {
    GPU_FILTER("zoompan_cuvf", "Zoom and pan over each frame on the GPU.", options, 0),
    .needs = TIDY_FRAMES | WAITS_TO_BE_ASKED,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
    .end = end,
};

static int adapt(Swap *swap)
{
    const bool aliases = swap->inputs->width > WARP_MOST_WIDENING * swap->output.width ||
                         swap->inputs->height > WARP_MOST_WIDENING * swap->output.height;
    return aliases ? swap_refuse(swap, "shrinking by more than %d", WARP_MOST_WIDENING) : 0;
}

const Twin zoompan_twin = {"zoompan", &zoompan_filter.type, FOLLOWS_SIZE, adapt};
