/* perspective_cuvf: takes four points of the picture to its corners, or its corners to four points. */
#include "engine/expression.h"
#include "engine/warp/warp_filter.h"

enum { TO_CORNERS, FROM_CORNERS };

/* Points are top left, top right, bottom left and bottom right, each with x and y. */
typedef struct Perspective {
    WarpFilter base;
    char *texts[8];
    int is_cubic, sense, per_frame;

    Expression expressions[8];
    Variables variables; /* that the matrix is for */
    Matrix matrix;
    bool has_nan, is_convex;
} Perspective;

#define STATE Perspective
static const AVOption options[] = {
    OPTION_STRING("x0", texts[0], "0", "top left point"),
    OPTION_STRING("y0", texts[1], "0", "top left point"),
    OPTION_STRING("x1", texts[2], "W", "top right point"),
    OPTION_STRING("y1", texts[3], "0", "top right point"),
    OPTION_STRING("x2", texts[4], "0", "bottom left point"),
    OPTION_STRING("y2", texts[5], "H", "bottom left point"),
    OPTION_STRING("x3", texts[6], "W", "bottom right point"),
    OPTION_STRING("y3", texts[7], "H", "bottom right point"),
    OPTION_CHOICE("interpolation", is_cubic, "interpolation", 0, 0, 1, "how to sample the input"),
    CHOICE("interpolation", "linear", 0),
    CHOICE("interpolation", "cubic", 1),
    OPTION_CHOICE("sense", sense, "sense", TO_CORNERS, 0, 1, "the picture that the points are in"),
    CHOICE("sense", "source", TO_CORNERS),
    CHOICE("sense", "destination", FROM_CORNERS),
    OPTION_CHOICE("eval", per_frame, "eval", 0, 0, 1, "when to work the points out"),
    CHOICE("eval", "init", 0),
    CHOICE("eval", "frame", 1),
    WARP_OPTIONS,
};

static const VariableName names[] = {SIZE_VARIABLES("W", "H", in), VARIABLE("in", n), VARIABLE("on", n), {0}};

static int init(Filter *filter)
{
    Perspective *self = (Perspective *)filter;
    int status = 0;
    for (int i = 0; status >= 0 && i < 8; i++)
        status = expression_parse(filter, &self->expressions[i], options[i].name, self->texts[i], names);
    return status;
}

static void uninit(Filter *filter)
{
    Perspective *self = (Perspective *)filter;
    for (int i = 0; i < 8; i++)
        expression_free(&self->expressions[i]);
    warp_filter_uninit(filter);
}

/* Twice the signed area of a triangle of points. */
static double area(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/* Each of the first three points is weighted so that together they make the fourth. With three in a line, no matrix
 * does that; with weights of both signs, the horizon crosses the picture. */
static void find_matrix(Perspective *self)
{
    double points[4][2];
    self->has_nan = false;
    for (int i = 0; i < 8; i++) {
        points[i / 2][i % 2] = expression_value(&self->expressions[i], &self->variables);
        self->has_nan |= isnan(points[i / 2][i % 2]);
    }
    const double weights[] = {-area(points[3], points[1], points[2]), area(points[0], points[3], points[2]),
                              area(points[0], points[1], points[3])};
    Matrix from_corners;
    for (int row = 0; row < 3; row++) {
        double terms[3];
        for (int i = 0; i < 3; i++)
            terms[i] = weights[i] * (row < 2 ? points[i][row] : 1);
        from_corners.at[row][0] = (terms[1] - terms[0]) / self->variables.in[0];
        from_corners.at[row][1] = (terms[2] - terms[0]) / self->variables.in[1];
        from_corners.at[row][2] = terms[0];
    }
    self->matrix = self->sense == TO_CORNERS ? from_corners : matrix_inverse(from_corners);
    self->is_convex = true;
    for (int i = 0; i < 3; i++) {
        const double agreement = weights[i] * area(points[0], points[1], points[2]);
        self->is_convex &= agreement > 0 && isfinite(agreement);
    }
}

/* Points that move may pass through a line, so only those that stay are refused. */
static int update_matrix(Perspective *self, const Video *video, int64_t number)
{
    Variables *variables = &self->variables;
    if (!self->per_frame && variables->in[0] == video->width && variables->in[1] == video->height)
        return 0;
    variables_set_input(variables, video);
    variables->n = self->per_frame ? (double)number + 1 : 1;
    find_matrix(self);
    if (!self->is_convex && !self->per_frame)
        return FILTER_ERROR(self, "x0 to y3 make no convex quadrilateral: give the top left, top right, bottom left "
                                  "and bottom right, in that order.");
    /* The stock filter stops there, without a word. */
    return self->has_nan && self->base.gpu.filter.as_stock ? AVERROR(EINVAL) : 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Perspective *self = (Perspective *)filter;
    const Video video = input_video(inputs);
    const int status = self->per_frame ? 0 : update_matrix(self, &video, 0);
    return status < 0 ? status : warp_filter_configure(&self->base, &video, inputs, output);
}

/* The stock filter's points name pixels, not their corners, and each chroma sample is on its first pixel. */
static Matrix as_stock(const Matrix *matrix, const double spacing[2])
{
    const Matrix to_pixels = {{{spacing[0], 0, -spacing[0] / 2}, {0, spacing[1], -spacing[1] / 2}, {0, 0, 1}}};
    const Matrix to_points = {{{1 / spacing[0], 0, 0.5}, {0, 1 / spacing[1], 0.5}, {0, 0, 1}}};
    return matrix_product(to_points, matrix_product(*matrix, to_pixels));
}

static int process(Filter *filter, Turn *turn)
{
    Perspective *self = (Perspective *)filter;
    const Video video = video_of_frame(turn->inputs[0]);
    if (turn->disabled)
        return turn_pass_on(turn, 0, &(AVFrame *){NULL});
    const int status = update_matrix(self, &video, turn->number);
    if (status < 0)
        return status;
    Warp warp = warp_filter_start(&self->base, self->is_cubic ? SHAPE_SHARP_BICUBIC : SHAPE_BILINEAR);
    warp.matrix = self->matrix;
    if (filter->as_stock) {
        warp.matrix = as_stock(&self->matrix, (const double[]){1, 1});
        warp.chroma_matrix = as_stock(&self->matrix, self->variables.chroma);
    }
    return warp_filter_run(&self->base, turn, &warp, &video);
}

const GpuFilterType perspective_filter = {
    GPU_FILTER("perspective_cuvf", "Correct the perspective on the GPU.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
};

const Twin perspective_twin = {"perspective", &perspective_filter.type};
