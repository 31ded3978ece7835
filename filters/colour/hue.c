/* hue_cuvf: turns and scales chroma, and shifts luma. */
#include <libavutil/mem.h>

#include "engine/colour/adjustment.h"
#include "engine/options.h"

#define LIMIT 10 /* of saturation and brightness, either way */

static const VariableName variable_names[] = {
    TIME_VARIABLES, VARIABLE("pts", pts), VARIABLE("r", r), VARIABLE("tb", tb), {0}};

typedef struct Hue {
    PassFilter base;
    char *degrees_text, *radians_text, *saturation_text, *brightness_text;
    Expression angle, saturation, brightness;
    bool in_radians;
} Hue;

#define STATE Hue
static const AVOption options[] = {
    OPTION_STRING("h", degrees_text, NULL, "hue angle in degrees", RUNTIME),
    OPTION_STRING("s", saturation_text, "1", "saturation", RUNTIME),
    OPTION_STRING("H", radians_text, NULL, "hue angle in radians", RUNTIME),
    OPTION_STRING("b", brightness_text, "0", "brightness", RUNTIME),
    COMMON_OPTIONS,
};

static bool is_set(const char *text)
{
    return text && *text;
}

/* A command that gives the angle in the other unit replaces the one before. */
static int parse_angle(Hue *hue)
{
    const bool both = is_set(hue->degrees_text) && is_set(hue->radians_text);
    if (both && !hue->angle.parsed)
        return FILTER_ERROR(hue, "Give the angle either as h, in degrees, or as H, in radians.");
    const bool in_radians = both ? !hue->in_radians : is_set(hue->radians_text);
    const char *text = in_radians ? hue->radians_text : hue->degrees_text;
    const int status = expression_parse(&hue->base.gpu.filter, &hue->angle, in_radians ? "H" : "h",
                                        is_set(text) ? text : "0", variable_names);
    if (status < 0)
        return status;
    av_freep(in_radians ? &hue->degrees_text : &hue->radians_text);
    hue->in_radians = in_radians;
    return 0;
}

static int init(void *state, PassOutput *output)
{
    (void)output;
    Hue *hue = state;
    int status = parse_angle(hue);
    if (status < 0 ||
        (status = expression_parse(state, &hue->saturation, "s", hue->saturation_text, variable_names)) < 0)
        return status;
    return expression_parse(state, &hue->brightness, "b", hue->brightness_text, variable_names);
}

static void uninit(void *state)
{
    Hue *hue = state;
    expression_free(&hue->angle);
    expression_free(&hue->saturation);
    expression_free(&hue->brightness);
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    const Hue *hue = state;
    Variables variables = {0};
    variables_set_time(&variables, hue->base.frame_index, frame->pts, &hue->base.gpu.link);
    const double angle =
        limited_value(&hue->angle, &variables, -FLT_MAX, 0, FLT_MAX) * (hue->in_radians ? 1 : M_PI / 180);
    const double saturation = limited_value(&hue->saturation, &variables, -LIMIT, 1, LIMIT);
    const double brightness = limited_value(&hue->brightness, &variables, -LIMIT, 0, LIMIT);

    const Codes codes = codes_to_adjust(&pass->in);
    const double along = saturation * cos(angle);
    const double across = saturation * sin(angle);
    const Affine map = {{{1, 0, 0, codes.full_scale * brightness / LIMIT},
                         {0, along, -across, codes.neutral * (1 - along + across)},
                         {0, across, along, codes.neutral * (1 - along - across)}}};
    adjust_codes(&pass->steps, &codes, map, NULL);
    return 0;
}

const GpuFilterType hue_filter = PASS_FILTER("hue_cuvf", "Adjust hue and saturation on the GPU.", options,
                                             FILTER_TIMELINE, .init = init, .uninit = uninit, .describe = describe);

const Twin hue_twin = {"hue", &hue_filter.type, FOLLOWS_SIZE};
