/* eq_cuvf: contrast, brightness, saturation and gamma. */
#include <string.h>

#include <libavutil/mem.h>

#include "engine/colour/adjustment.h"
#include "engine/options.h"

#define STOCK_CONTRAST_STEPS 4096
#define STOCK_MOST_CONTRAST 7.9

enum { CONTRAST, BRIGHTNESS, SATURATION, GAMMA, GAMMA_R, GAMMA_G, GAMMA_B, GAMMA_WEIGHT, SETTING_COUNT };

static const struct {
    double low, neutral, high;
} limits[SETTING_COUNT] = {{-1000, 1, 1000}, {-1, 0, 1},   {0, 1, 3},    {0.1, 1, 10},
                           {0.1, 1, 10},     {0.1, 1, 10}, {0.1, 1, 10}, {0, 1, 1}};

static const VariableName variable_names[] = {TIME_VARIABLES, VARIABLE("r", r), {0}};

typedef struct Eq {
    PassFilter base;
    char *texts[SETTING_COUNT];
    int every_frame;
    Expression expressions[SETTING_COUNT];
    char *parsed[SETTING_COUNT]; /* their texts */
    Variables variables;
    double values[SETTING_COUNT];
} Eq;

#define STATE Eq
/* The settings come first, in their order. */
static const AVOption options[] = {
    OPTION_STRING("contrast", texts[CONTRAST], "1.0", "luma gain around the middle; negative inverts", RUNTIME),
    OPTION_STRING("brightness", texts[BRIGHTNESS], "0.0", "added to luma", RUNTIME),
    OPTION_STRING("saturation", texts[SATURATION], "1.0", "chroma gain", RUNTIME),
    OPTION_STRING("gamma", texts[GAMMA], "1.0", "gamma; above 1 brightens", RUNTIME),
    OPTION_STRING("gamma_r", texts[GAMMA_R], "1.0", "gamma of red", RUNTIME),
    OPTION_STRING("gamma_g", texts[GAMMA_G], "1.0", "gamma of green", RUNTIME),
    OPTION_STRING("gamma_b", texts[GAMMA_B], "1.0", "gamma of blue", RUNTIME),
    OPTION_STRING("gamma_weight", texts[GAMMA_WEIGHT], "1.0", "how much of the gammas is applied", RUNTIME),
    OPTION_CHOICE("eval", every_frame, "eval", 0, 0, 1, "when the expressions are evaluated"),
    CHOICE("eval", "init", 0),
    CHOICE("eval", "frame", 1),
    COMMON_OPTIONS,
};

static void evaluate(Eq *eq, int i)
{
    eq->values[i] =
        limited_value(&eq->expressions[i], &eq->variables, limits[i].low, limits[i].neutral, limits[i].high);
}

/* A command has only its own expression worked out again, at its own time. */
static int init(void *state, PassOutput *output)
{
    (void)output;
    Eq *eq = state;
    for (int i = 0; i < SETTING_COUNT; i++) {
        if (eq->parsed[i] && eq->texts[i] && !strcmp(eq->parsed[i], eq->texts[i]))
            continue;
        const int status = expression_parse(state, &eq->expressions[i], options[i].name, eq->texts[i], variable_names);
        if (status < 0)
            return status;
        av_free(eq->parsed[i]);
        if (!(eq->parsed[i] = av_strdup(eq->texts[i])))
            return AVERROR(ENOMEM);
        evaluate(eq, i);
    }
    return 0;
}

static void uninit(void *state)
{
    Eq *eq = state;
    for (int i = 0; i < SETTING_COUNT; i++) {
        expression_free(&eq->expressions[i]);
        av_free(eq->parsed[i]);
    }
}

/* As in the twin, red's and blue's gammas act on chroma. Returns whether the step does anything. */
static bool gamma_step(const double *values, const Codes *codes, ColourStep *step)
{
    const double weight = values[GAMMA_WEIGHT];
    const double exponents[] = {1 / (values[GAMMA] * values[GAMMA_G]), sqrt(values[GAMMA_G] / values[GAMMA_B]),
                                sqrt(values[GAMMA_G] / values[GAMMA_R])};
    *step = (ColourStep){.kind = COLOUR_OP_GAMMA};
    for (int i = 0; i < 3; i++) {
        const double curved = exponents[i] == 1 ? 0 : weight;
        step->values[i] = exponents[i];
        step->values[3 + i] = 1 - curved;
        step->values[6 + i] = curved * pow(codes->full_scale, 1 - exponents[i]);
    }
    return step->values[6] + step->values[7] + step->values[8] > 0;
}

/* Without a gamma the stock filter works in whole numbers, which leaves a plane up to three levels darker. */
static void round_as_stock(double contrast, double brightness, double *gain, double *bias)
{
    if ((contrast == 1 && brightness == 0) || fabs(contrast) >= STOCK_MOST_CONTRAST)
        return;
    const double steps = truncf((float)contrast * STOCK_CONTRAST_STEPS);
    const double lift = floor(trunc(100.0 * (float)brightness + 100) * 511 / 200) - 128 - trunc(steps / 32);
    *gain = steps / STOCK_CONTRAST_STEPS;
    *bias = (lift - (*gain == trunc(*gain) ? 0 : 0.499)) / UINT8_MAX;
}

static int follow(void *state, const AVFrame *frame)
{
    Eq *eq = state;
    variables_set_time(&eq->variables, eq->base.frame_index, frame->pts, &eq->base.gpu.link);
    for (int i = 0; eq->every_frame && i < SETTING_COUNT; i++)
        evaluate(eq, i);
    return eq->every_frame;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Eq *eq = state;
    const Codes codes = codes_to_adjust(&pass->in);
    const double contrast = eq->values[CONTRAST];
    const double saturation = eq->values[SATURATION];
    Affine map = affine_scaling(saturation, codes.neutral * (1 - saturation));
    map.at[0][0] = contrast;
    map.at[0][3] = codes.full_scale * (0.5 * (1 - contrast) + eq->values[BRIGHTNESS]);
    ColourStep gamma;
    const bool has_gamma = gamma_step(eq->values, &codes, &gamma);
    for (int i = 0; eq->base.gpu.filter.as_stock && i < 3; i++) {
        if (gamma.values[i] == 1)
            round_as_stock(i ? saturation : contrast, i ? 0 : eq->values[BRIGHTNESS], &map.at[i][i], &map.at[i][3]);
    }
    adjust_codes(&pass->steps, &codes, map, has_gamma ? &gamma : NULL);
    return 0;
}

const GpuFilterType eq_filter =
    PASS_FILTER("eq_cuvf", "Adjust contrast, brightness, saturation and gamma on the GPU.", options, FILTER_TIMELINE,
                .init = init, .uninit = uninit, .follow = follow, .describe = describe);

const Twin eq_twin = {"eq", &eq_filter.type, FOLLOWS_SIZE};
