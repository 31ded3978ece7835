/* lenscorrection_cuvf: takes out a lens's barrel or pincushion distortion. */
#include "engine/warp/warp_filter.h"

typedef struct Lens {
    WarpFilter base;
    double centre[2]; /* as a share of each side */
    double k1, k2;
    int interpolates;
    uint8_t fill[4];

    WarpCurve curve;
} Lens;

#define STATE Lens
static const AVOption options[] = {
    OPTION_DOUBLE("cx", centre[0], 0.5, 0, 1, "centre of the distortion, as a share of the width", RUNTIME),
    OPTION_DOUBLE("cy", centre[1], 0.5, 0, 1, "centre of the distortion, as a share of the height", RUNTIME),
    OPTION_DOUBLE("k1", k1, 0, -1, 1, "weight of the radius squared", RUNTIME),
    OPTION_DOUBLE("k2", k2, 0, -1, 1, "weight of its fourth power", RUNTIME),
    OPTION_CHOICE("i", interpolates, "i", 0, 0, 64, "how to sample the input", RUNTIME),
    CHOICE("i", "nearest", 0),
    CHOICE("i", "bilinear", 1),
    OPTION(COLOR, "fc", fill, "colour around the picture", .default_val.str = "black@0", RUNTIME),
    WARP_OPTIONS,
};

/* The stock filter centres on a whole sample, and interpolates half a sample too far on. */
static void locate(const void *context, const WarpSizes *sizes, const double out[2], WarpSource *source)
{
    const Lens *self = context;
    const bool as_stock = self->base.gpu.filter.as_stock;
    double offsets[2];
    double distance = 0;
    double diagonal = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double side = sizes->in[axis];
        offsets[axis] = out[axis] - (as_stock ? floor(self->centre[axis] * side) + 0.5 : self->centre[axis] * side);
        distance += offsets[axis] * offsets[axis];
        diagonal += side * side;
    }
    const double square = 4 * distance / diagonal;
    for (int axis = 0; axis < 2; axis++)
        source->at[axis] = out[axis] + offsets[axis] * square * (self->k1 + self->k2 * square) +
                           (as_stock && self->interpolates ? 0.5 : 0);
}

static int renew_curve(Filter *filter)
{
    Lens *self = (Lens *)filter;
    self->curve = (WarpCurve){self, self->curve.revision + 1, locate};
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    return warp_filter_configure((WarpFilter *)filter, NULL, inputs, output);
}

/* The stock filter works its colour out in 8 bits, as limited-range BT.709 whatever the tags say. */
static int fill_as_stock(const Lens *self, const Video *video, Warp *warp)
{
    Layout layout;
    layout_of(video->format, &layout);
    const bool is_rgb = video_matrix(video) == AVCOL_SPC_RGB;
    const Video plain = {AV_PIX_FMT_YUVA444P, .matrix = AVCOL_SPC_BT709, .range = AVCOL_RANGE_MPEG};
    Paint paint;
    const int status = paint_of(self->fill, &plain, &paint, self->base.gpu.filter.log);
    for (int i = 0; status >= 0 && i < 4; i++)
        warp->fill[i] = (is_rgb ? self->fill[i] : paint.samples[i]) << (layout.depth + layout.shift - 8);
    warp->edges = EDGES_FILLED;
    warp->has_hard_edges = true;
    for (int axis = 0; axis < 2 && self->interpolates; axis++) {
        warp->reach[axis][0] = -0.5;
        warp->reach[axis][1] = 0.5;
    }
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    Lens *self = (Lens *)filter;
    if (turn->disabled)
        return turn_pass_on(turn, 0, &(AVFrame *){NULL});
    const Video video = video_of_frame(turn->inputs[0]);
    Warp warp = warp_filter_start(&self->base, self->interpolates ? SHAPE_BILINEAR : SHAPE_NEAREST);
    warp.curve = &self->curve;
    const int status = filter->as_stock
                           ? fill_as_stock(self, &video, &warp)
                           : warp_fill_with(&self->base.stage, &warp, self->fill, turn->inputs[0], filter->log);
    return status < 0 ? status : warp_filter_run(&self->base, turn, &warp, &video);
}

const GpuFilterType lenscorrection_filter = {
    GPU_FILTER("lenscorrection_cuvf", "Correct radial lens distortion on the GPU.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES,
    .init = renew_curve,
    .uninit = warp_filter_uninit,
    .configure = configure,
    .options_changed = renew_curve,
    .process = process,
};

const Twin lenscorrection_twin = {"lenscorrection", &lenscorrection_filter.type};
