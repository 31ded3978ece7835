/* vignette_cuvf: darkens the picture towards its edges as a lens does, or undoes that. */
#include "engine/colour/adjustment.h"
#include "engine/colour/grading.h"

#define FAR 1e6 /* pixels; it keeps the kernel's numbers finite */
#define STOCK_NEUTRAL (127.0 / UINT8_MAX)

enum { CENTRE_X, CENTRE_Y, ANGLE, SETTING_COUNT };

static const VariableName variable_names[] = {
    SIZE_VARIABLES("w", "h", in), TIME_VARIABLES, VARIABLE("pts", pts), VARIABLE("r", r), VARIABLE("tb", tb), {0}};

typedef struct Vignette {
    PassFilter base;
    char *texts[SETTING_COUNT];
    int undoes, every_frame, dither;
    AVRational aspect;
    Expression expressions[SETTING_COUNT];
    double values[SETTING_COUNT];
    bool is_evaluated;
} Vignette;

#define STATE Vignette
static const AVOption options[] = {
    OPTION_STRING("angle", texts[ANGLE], "PI/5", "the lens's angle, in radians"),
    OPTION_STRING("a", texts[ANGLE], "PI/5", "the lens's angle, in radians"),
    OPTION_STRING("x0", texts[CENTRE_X], "w/2", "the centre, across"),
    OPTION_STRING("y0", texts[CENTRE_Y], "h/2", "the centre, down"),
    OPTION_CHOICE("mode", undoes, "mode", 0, 0, 1, "make a vignette, or undo one"),
    CHOICE("mode", "forward", 0),
    CHOICE("mode", "backward", 1),
    OPTION_CHOICE("eval", every_frame, "eval", 0, 0, 1, "when the expressions are evaluated"),
    CHOICE("eval", "init", 0),
    CHOICE("eval", "frame", 1),
    OPTION_BOOL("dither", dither, 1, "dither against banding"),
    OPTION(RATIONAL, "aspect", aspect, "the shape of the vignette", .default_val.dbl = 1, .max = DBL_MAX),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    (void)output;
    static const char *const names[] = {"x0", "y0", "angle"};
    Vignette *self = state;
    int status = 0;
    for (int i = 0; status >= 0 && i < SETTING_COUNT; i++)
        status = expression_parse(state, &self->expressions[i], names[i], self->texts[i], variable_names);
    return status;
}

static void uninit(void *state)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        expression_free(&((Vignette *)state)->expressions[i]);
}

static int shape(void *state, Pass *pass)
{
    (void)pass;
    ((Vignette *)state)->is_evaluated = false;
    return 0;
}

/* Returns whether all have a value. */
static bool evaluate_with(Vignette *self, const Variables *variables)
{
    bool are_known = true;
    for (int i = 0; i < SETTING_COUNT; i++)
        are_known &= !isnan(self->values[i] = expression_value(&self->expressions[i], variables));
    return are_known;
}

/* Expressions that need the time are evaluated for each frame, whatever `eval` says. */
static void evaluate(Vignette *self, const AVFrame *frame, const Video *video)
{
    Variables timed = variables_for(video);
    variables_set_time(&timed, self->base.frame_index, frame->pts, &self->base.gpu.link);
    Variables timeless = timed;
    timeless.n = timeless.t = timeless.pts = NAN;
    if (!self->every_frame && !self->is_evaluated)
        self->every_frame = !evaluate_with(self, &timeless);
    if (self->every_frame)
        evaluate_with(self, &timed);
    self->is_evaluated = true;
}

static double within(double value, double low, double high, double unknown)
{
    return isnan(value) ? unknown : av_clipd(value, low, high);
}

static void set_geometry(const Vignette *self, const Video *video, double *values)
{
    const StockPlace *stock = self->base.gpu.filter.as_stock;
    const AVRational given = stock ? stock->inputs->aspect : video->aspect;
    const double pixel_shape = given.num && given.den ? av_q2d(given) : 1;
    const double stretch = pixel_shape / av_q2d(self->aspect);
    const double halves[] = {video->width / 2.0, video->height / 2.0};
    /* The stock filter measures whole pixels, to the corner of a pixel or of a chroma sample's block. */
    for (int axis = 0; axis < 2; axis++)
        values[VIGNETTE_CENTRE + axis] = within(self->values[axis], -FAR, FAR, halves[axis]) - (stock ? 0 : 0.5);
    values[VIGNETTE_STRETCH] = pixel_shape > 1 ? within(stretch, 0, FAR, 1) : 1;
    values[VIGNETTE_STRETCH + 1] = pixel_shape > 1 ? 1 : within(1 / stretch, 0, FAR, 1);
    values[VIGNETTE_CHROMA_SITE] = stock ? 0 : site_across(video->siting);
    values[VIGNETTE_CHROMA_SITE + 1] = stock ? 0 : site_down(video->siting);
    values[VIGNETTE_ORIGIN] = stock ? 0x1p23 : 0;
    const double reach = hypot(halves[0], halves[1]);
    values[VIGNETTE_RADIANS] = within(self->values[ANGLE], 0, M_PI_2, 0) / reach;
    values[VIGNETTE_REACH] = reach * reach * (1 + 2 * FLT_EPSILON);
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    Vignette *self = state;
    evaluate(self, frame, &pass->in);
    ColourStep step = {COLOUR_OP_VIGNETTE, self->undoes, .traits = self->dither ? STEP_BANDS : 0};
    set_geometry(self, &pass->in, step.values);
    const Affine codes = colour_codes_of(&pass->in);
    const bool has_stock_pivots = self->base.gpu.filter.as_stock && video_matrix(&pass->in) != AVCOL_SPC_RGB;
    step.values[VIGNETTE_PIVOTS] = has_stock_pivots ? 0 : codes.at[0][3];
    step.values[VIGNETTE_PIVOTS + 1] = has_stock_pivots ? STOCK_NEUTRAL : codes.at[1][3];
    step.values[VIGNETTE_BIAS] = self->dither ? 0 : truncating_bias(&self->base, &pass->in);
    colour_steps_on_codes(&pass->steps, &pass->in, step);
    return 0;
}

const GpuFilterType vignette_filter =
    PASS_FILTER("vignette_cuvf", "Make or undo a vignette on the GPU.", options, FILTER_TIMELINE, .init = init,
                .uninit = uninit, .shape = shape, .describe = describe);

const Twin vignette_twin = {"vignette", &vignette_filter.type, FOLLOWS_SIZE};
