/* lut_cuvf, lutrgb_cuvf and lutyuv_cuvf: an expression for each component, worked out for every code. */
#include <string.h>

#include <libavutil/pixdesc.h>

#include "engine/colour/code_table.h"
#include "engine/expression.h"
#include "engine/options.h"

#define MAX_EXPRESSION_LENGTH 8192

typedef struct LutVariables {
    Variables common;
    double code, high, low, negated, clipped;
} LutVariables;

#define OWN(name, field) OWN_VARIABLE(name, LutVariables, field)

static const VariableName variable_names[] = {SIZE_VARIABLES("w", "h", in),
                                              OWN("val", code),
                                              OWN("maxval", high),
                                              OWN("minval", low),
                                              OWN("negval", negated),
                                              OWN("clipval", clipped),
                                              {0}};

typedef struct ExpressionLut {
    TableFilter base;
    char *texts[4];
} ExpressionLut;

#define COMPONENT(name, index) OPTION_STRING(name, texts[index], "clipval", "an expression of the code", RUNTIME)

#define STATE ExpressionLut
static const AVOption options[] = {
    COMPONENT("c0", 0), COMPONENT("c1", 1), COMPONENT("c2", 2), COMPONENT("c3", 3),
    COMPONENT("y", 0),  COMPONENT("u", 1),  COMPONENT("v", 2),  COMPONENT("r", 0),
    COMPONENT("g", 1),  COMPONENT("b", 2),  COMPONENT("a", 3),  COMMON_OPTIONS,
};

static double level_of(const LutVariables *variables)
{
    return (variables->clipped - variables->low) / (variables->high - variables->low);
}

static double code_of(const LutVariables *variables, double level)
{
    return level * (variables->high - variables->low) + variables->low;
}

static double with_gamma(void *variables, double gamma)
{
    return code_of(variables, pow(level_of(variables), gamma));
}

static double with_bt709_gamma(void *variables, double gamma)
{
    const double level = level_of(variables);
    return code_of(variables, level < 0.018 ? 4.5 * level : 1.099 * pow(level, 1 / gamma) - 0.099);
}

static double within_range(void *opaque, double code)
{
    const LutVariables *variables = opaque;
    return av_clipd(trunc(code), variables->low, variables->high);
}

static const OwnFunctions functions = {"clip, gammaval, gammaval709",
                                       (const char *const[]){"clip", "gammaval", "gammaval709", NULL},
                                       (double (*const[])(void *, double)){within_range, with_gamma, with_bt709_gamma}};

/* Sets the nominal range, and returns the highest result. The stock filter goes by the format alone, and for planes
 * of RGB or grey stops at 255 times a power of two. */
static int set_range(const Filter *filter, const TableCodes *codes, int component, LutVariables *variables)
{
    const int unit = (codes->highest + 1) / 256;
    bool is_limited = codes->video.range != AVCOL_RANGE_JPEG;
    int highest = codes->highest;
    if (filter->as_stock) {
        const enum AVPixelFormat format = filter->as_stock->inputs->format;
        const AVPixFmtDescriptor *stock = av_pix_fmt_desc_get(format);
        is_limited = !implies_full_range(format) && stock->nb_components > 1;
        if (!is_limited && (stock->flags & AV_PIX_FMT_FLAG_PLANAR || stock->nb_components == 1))
            highest = UINT8_MAX * unit;
    }
    const bool is_chroma = component && codes->video.matrix != AVCOL_SPC_RGB;
    is_limited &= component != ALPHA;
    variables->low = is_limited ? 16 * unit : 0;
    variables->high = is_limited ? (is_chroma ? 240 : 235) * unit : highest;
    return highest;
}

static int fill(void *state, const TableCodes *codes, int component, float *results)
{
    static const char *const names[][4] = {
        [OWN_COMPONENTS] = {"c0", "c1", "c2", "c3"}, {"r", "g", "b", "a"}, {"y", "u", "v", "a"}};
    const ExpressionLut *self = state;
    const Filter *filter = state;
    const char *name = names[self->base.space][component];
    const char *text = self->texts[component] ? self->texts[component] : "";
    if (strlen(text) > MAX_EXPRESSION_LENGTH)
        return FILTER_ERROR(filter, "The expression %s is longer than %d characters.", name, MAX_EXPRESSION_LENGTH);
    LutVariables variables = {.common.in = {codes->video.width, codes->video.height}};
    const int highest = set_range(filter, codes, component, &variables);
    Expression expression = {.functions = &functions};
    int status = expression_parse(filter, &expression, name, text, variable_names);
    for (int code = 0; status >= 0 && code <= codes->highest; code++) {
        variables.code = code;
        variables.clipped = within_range(&variables, code);
        variables.negated = within_range(&variables, variables.low + variables.high - code);
        const double result = expression_value(&expression, &variables.common);
        if (isnan(result))
            status = FILTER_ERROR(filter, "%s='%s' is not a number where val is %d.", name, text, code);
        /* The stock filter's result overflows to 0, as at a division by zero. */
        else
            results[code] = filter->as_stock && result > INT_MAX ? 0 : (float)floor(av_clipd(result, 0, highest));
    }
    expression_free(&expression);
    return status;
}

extern const GpuFilterType lutrgb_filter, lutyuv_filter;

static int init(void *state, PassOutput *output)
{
    (void)output;
    const GpuFilterType *type = type_of(state);
    const enum TableSpace space = type == &lutrgb_filter   ? RGB_COMPONENTS
                                  : type == &lutyuv_filter ? YUV_COMPONENTS
                                                           : OWN_COMPONENTS;
    table_filter_start(state, space, fill);
    return 0;
}

static int finish(void *state, AVFrame *output)
{
    if (((const Filter *)state)->as_stock)
        frame_drop_side_data(output, side_data_stock_drops_with_colour);
    return 0;
}

#define LUT_FILTER(name, components)                                                                         \
    PASS_FILTER(name, "Apply an expression to each of " components " on the GPU.", options, FILTER_TIMELINE, \
                .init = init, .uninit = table_filter_uninit, .shape = table_filter_shape,                    \
                .describe = table_filter_describe, .finish = finish)

const GpuFilterType lut_filter = LUT_FILTER("lut_cuvf", "the components");
const GpuFilterType lutrgb_filter = LUT_FILTER("lutrgb_cuvf", "red, green and blue");
const GpuFilterType lutyuv_filter = LUT_FILTER("lutyuv_cuvf", "Y, U and V");

const Twin lut_twin = {"lut", &lut_filter.type, FOLLOWS_SIZE};
const Twin lutrgb_twin = {"lutrgb", &lutrgb_filter.type, FOLLOWS_SIZE};
const Twin lutyuv_twin = {"lutyuv", &lutyuv_filter.type, FOLLOWS_SIZE};
