/* blend_cuvf and tblend_cuvf: two pictures, or each frame and the one before it, combined by a mode or an expression.
 */
#include <libavutil/mem.h>

#include "engine/compose/pair.h"
#include "engine/expression.h"
#include "engine/formula/blending.h"
#include "engine/options.h"

#define ALL 4 /* after the planes' own settings */

typedef struct Blend {
    GpuFilter gpu;
    int modes[ALL + 1];
    char *texts[ALL + 1];
    double opacities[ALL + 1];

    PlaneBlend planes[4];
    FormulaRunner runner;
    Converter converter;
} Blend;

#define STATE Blend
#define MODE_OPTION(name, i, low) \
    OPTION_CHOICE(name, modes[i], "mode", low, low, MODE_COUNT - 1, "the blend mode", RUNTIME)
#define TEXT_OPTION(name, i) OPTION_STRING(name, texts[i], NULL, "an expression, in place of the mode", RUNTIME)
#define OPACITY_OPTION(name, i) OPTION_DOUBLE(name, opacities[i], 1, 0, 1, "the strength of the mode", RUNTIME)
#define MODE(name, number) CHOICE("mode", name, MODE_##number)
#define BLEND_OPTIONS                                                                                                  \
    MODE_OPTION("c0_mode", 0, 0), MODE_OPTION("c1_mode", 1, 0), MODE_OPTION("c2_mode", 2, 0),                          \
        MODE_OPTION("c3_mode", 3, 0), MODE_OPTION("all_mode", ALL, -1), MODE("addition", ADDITION),                    \
        MODE("addition128", GRAIN_MERGE), MODE("and", AND), MODE("average", AVERAGE), MODE("bleach", BLEACH),          \
        MODE("burn", BURN), MODE("darken", DARKEN), MODE("difference", DIFFERENCE),                                    \
        MODE("difference128", GRAIN_EXTRACT), MODE("divide", DIVIDE), MODE("dodge", DODGE),                            \
        MODE("exclusion", EXCLUSION), MODE("extremity", EXTREMITY), MODE("freeze", FREEZE),                            \
        MODE("geometric", GEOMETRIC), MODE("glow", GLOW), MODE("grainextract", GRAIN_EXTRACT),                         \
        MODE("grainmerge", GRAIN_MERGE), MODE("hardlight", HARD_LIGHT), MODE("hardmix", HARD_MIX),                     \
        MODE("hardoverlay", HARD_OVERLAY), MODE("harmonic", HARMONIC), MODE("heat", HEAT),                             \
        MODE("interpolate", INTERPOLATE), MODE("lighten", LIGHTEN), MODE("linearlight", LINEAR_LIGHT),                 \
        MODE("multiply", MULTIPLY), MODE("multiply128", MULTIPLY_128), MODE("negation", NEGATION),                     \
        MODE("normal", NORMAL), MODE("or", OR), MODE("overlay", OVERLAY), MODE("phoenix", PHOENIX),                    \
        MODE("pinlight", PIN_LIGHT), MODE("reflect", REFLECT), MODE("screen", SCREEN),                                 \
        MODE("softdifference", SOFT_DIFFERENCE), MODE("softlight", SOFT_LIGHT), MODE("stain", STAIN),                  \
        MODE("subtract", SUBTRACT), MODE("vividlight", VIVID_LIGHT), MODE("xor", XOR), TEXT_OPTION("c0_expr", 0),      \
        TEXT_OPTION("c1_expr", 1), TEXT_OPTION("c2_expr", 2), TEXT_OPTION("c3_expr", 3), TEXT_OPTION("all_expr", ALL), \
        OPACITY_OPTION("c0_opacity", 0), OPACITY_OPTION("c1_opacity", 1), OPACITY_OPTION("c2_opacity", 2),             \
        OPACITY_OPTION("c3_opacity", 3), OPACITY_OPTION("all_opacity", ALL)
static const AVOption blend_options[] = {BLEND_OPTIONS, SYNC_OPTIONS, COMMON_OPTIONS};
static const AVOption tblend_options[] = {BLEND_OPTIONS, COMMON_OPTIONS};

/* The stock filter copies what is given for all into each plane's options, where it outlasts later commands. */
static int spread_as_stock(Blend *self)
{
    for (int i = 0; i < 4; i++) {
        self->modes[i] = self->planes[i].mode;
        self->opacities[i] = self->planes[i].opacity;
        if (!self->texts[i] && self->texts[ALL] && !(self->texts[i] = av_strdup(self->texts[ALL])))
            return AVERROR(ENOMEM);
    }
    return 0;
}

static int read_options(Filter *filter)
{
    static const char *const names[] = {"c0_expr", "c1_expr", "c2_expr", "c3_expr", "all_expr"};
    static const FormulaDialect dialect = {"X, Y, W, H, SW, SH, N, T, A, B, TOP, BOTTOM"};
    Blend *self = (Blend *)filter;
    int status = 0;
    for (int i = 0; status >= 0 && i < 4; i++) {
        const int text = self->texts[i] ? i : ALL;
        self->planes[i].mode = self->modes[self->modes[ALL] >= 0 ? ALL : i];
        self->planes[i].opacity = self->opacities[self->opacities[ALL] < 1 ? ALL : i];
        status = formula_set(filter, &self->planes[i].formula, names[text], self->texts[text], dialect);
    }
    return status < 0 || !filter->as_stock ? status : spread_as_stock(self);
}

static int init(Filter *filter)
{
    ((GpuFilter *)filter)->earlier = !filter->type->input_names[1];
    return read_options(filter);
}

static void uninit(Filter *filter)
{
    Blend *self = (Blend *)filter;
    for (int i = 0; i < 4; i++)
        formula_free(&self->planes[i].formula);
    formula_runner_free(&self->runner, &self->gpu.stream);
    converter_free(&self->converter, &self->gpu.stream);
}

static int combine(Blend *self, Turn *turn, const AVFrame *bottom, int64_t number)
{
    GpuFilter *gpu = &self->gpu;
    AVFrame *output;
    if (!bottom || turn->disabled)
        return turn_pass_on(turn, 0, &output);
    const Video video = video_of_frame(turn->inputs[0]);
    Image sources[2] = {image_of_frame(turn->inputs[0])};
    int status = turn_new_output(turn, turn->inputs[0], &video, &output);
    if (status < 0 || (status = conformed_image(&self->converter, gpu, bottom, &video, &sources[1])) < 0)
        return status;
    const Image target = image_of_frame(output);
    /* The stock filter reads the output's timestamp in the top input's time base. */
    const AVRational time_base = gpu->filter.as_stock ? gpu->inputs[0].time_base : gpu->link.time_base;
    FormulaWork work = {
        .sources = {&sources[0], &sources[1]}, &target, (double)number, expression_time(turn->pts, time_base)};
    return blending_run(gpu, &self->runner, self->planes, &work);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    if (inputs[0].width != inputs[1].width || inputs[0].height != inputs[1].height)
        return FILTER_ERROR(filter, "The inputs are %dx%d and %dx%d: make them equal with scale_cuvf.", inputs[0].width,
                            inputs[0].height, inputs[1].width, inputs[1].height);
    output->time_base = ((GpuFilter *)filter)->timeline.clock;
    return 0;
}

/* As in the twin, N counts from 1. */
static int blend_inputs(Filter *filter, Turn *turn)
{
    return combine((Blend *)filter, turn, turn->inputs[1], turn->number + 1);
}

static int blend_with_earlier(Filter *filter, Turn *turn)
{
    const Turn *earlier = turn_neighbour(turn, -1);
    return earlier ? combine((Blend *)filter, turn, earlier->inputs[0], turn->number) : 0;
}

#define BLEND_FILTER(name, description, options)                                                                     \
    GPU_FILTER(name, description, options, FILTER_TIMELINE), .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES, .init = init, \
                                                             .uninit = uninit, .options_changed = read_options

const GpuFilterType blend_filter = {
    BLEND_FILTER("blend_cuvf", "Blend two videos on the GPU.", blend_options),
    .type.input_names = {"top", "bottom"},
    .pairing = &pairing_to_first,
    .configure = configure,
    .process = blend_inputs,
};

const GpuFilterType tblend_filter = {
    BLEND_FILTER("tblend_cuvf", "Blend each frame with the one before it on the GPU.", tblend_options),
    .process = blend_with_earlier,
};

const Twin blend_twin = {"blend", &blend_filter.type};
const Twin tblend_twin = {"tblend", &tblend_filter.type};
