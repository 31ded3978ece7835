#include "output_size.h"

#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/parseutils.h>

#include "hwctx/pool.h"
#include "plugin/quirks.h"

/* Those of one input. */
typedef struct InputVariables {
    Variables common;
    double pos;
} InputVariables;

typedef struct SizeVariables {
    InputVariables plain, ref, main;
} SizeVariables;

#define OF_INPUT(input, name, field) OWN_VARIABLE(name, SizeVariables, input.field)
#define PREFIXED_VARIABLES(input)                                                                      \
    OF_INPUT(input, #input "_w", common.in[0]), OF_INPUT(input, #input "_h", common.in[1]),            \
        OF_INPUT(input, #input "_a", common.a), OF_INPUT(input, #input "_sar", common.sar),            \
        OF_INPUT(input, #input "_dar", common.dar), OF_INPUT(input, #input "_hsub", common.chroma[0]), \
        OF_INPUT(input, #input "_vsub", common.chroma[1]), OF_INPUT(input, #input "_n", common.n),     \
        OF_INPUT(input, #input "_t", common.t), OF_INPUT(input, #input "_pos", pos)
#define ZSCALE_VARIABLES GEOMETRY_VARIABLES, SIZE_VARIABLES("ohsub", "ovsub", out_chroma)
#define SCALE_VARIABLES                                                                               \
    ZSCALE_VARIABLES, TIME_VARIABLES, OF_INPUT(plain, "pos", pos), OF_INPUT(ref, "rw", common.in[0]), \
        OF_INPUT(ref, "rh", common.in[1]), OF_INPUT(ref, "rdar", common.dar), PREFIXED_VARIABLES(ref)

#define OF_REFERENCE "rw,rh,rdar,ref_w,ref_h,ref_a,ref_sar,ref_dar,ref_hsub,ref_vsub,ref_n,ref_t,ref_pos"
#define OF_TIME "n,t,pos,ref_n,ref_t,ref_pos,main_n,main_t,main_pos"

static const VariableName *const names[] = {
    [SIZE_AS_SCALE] = (const VariableName[]){SCALE_VARIABLES, {0}},
    [SIZE_AS_ZSCALE] = (const VariableName[]){ZSCALE_VARIABLES, {0}},
    [SIZE_AS_SCALE2REF] =
        (const VariableName[]){SCALE_VARIABLES, PREFIXED_VARIABLES(main), OF_INPUT(main, "mdar", common.dar), {0}},
};
static const char *const side_names[] = {"w", "h"};

static int set_expression(char **expression, int value)
{
    av_free(*expression);
    return (*expression = av_asprintf("%d", value)) ? 0 : AVERROR(ENOMEM);
}

static const char *text_of(const SizeOptions *options, int side)
{
    const char *text = side ? options->height : options->width;
    return text ? text : side ? "ih" : "iw";
}

/* Turns a size into the two expressions. */
static int split_size(const Filter *filter, SizeOptions *options)
{
    if (options->size && (options->width || options->height))
        return FILTER_ERROR(filter, "Give either size, or w and h.");

    /* A lone first value may be a whole size, as in scale=1280x720. */
    const char *size = options->size ? options->size : options->height ? NULL : options->width;
    int width;
    int height;
    if (size && av_parse_video_size(&width, &height, size) >= 0) {
        av_freep(&options->size);
        const int status = set_expression(&options->width, width);
        return status < 0 ? status : set_expression(&options->height, height);
    }
    if (options->size || (size && av_isdigit(*size) && strchr(size, 'x') && !strchr(size, '(')))
        return FILTER_ERROR(filter, "Bad size '%s': write WIDTHxHEIGHT, both above 0, or a name such as hd720.", size);
    return 0;
}

int size_options_check(const Filter *filter, SizeOptions *options)
{
    int status = split_size(filter, options);
    options->uses_reference = options->rules == SIZE_AS_SCALE2REF;
    options->uses_time = false;
    for (int side = 0; status >= 0 && side < 2; side++) {
        Expression *expression = &options->sides[side];
        status = expression_parse(filter, expression, side_names[side], text_of(options, side), names[options->rules]);
        options->uses_reference |= expression_uses(expression, OF_REFERENCE);
        options->uses_time |= expression_uses(expression, OF_TIME);
        if (status >= 0 && options->uses_time && !options->per_frame)
            return FILTER_ERROR(filter, "%s='%s' changes from frame to frame: add eval=frame.", side_names[side],
                                text_of(options, side));
    }
    return status;
}

bool size_names_reference(const char *text)
{
    bool found = false;
    for (size_t length; *text; text += FFMAX(length, 1)) {
        char word[16];
        length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
        snprintf(word, sizeof(word), "%.*s", (int)length, text);
        found |= length && av_match_list(word, OF_REFERENCE, ',');
    }
    return found;
}

void size_options_free(SizeOptions *options)
{
    expression_free(&options->sides[0]);
    expression_free(&options->sides[1]);
}

static InputVariables variables_at(const Video *video, Moment moment)
{
    InputVariables variables = {variables_for(video), moment.pos};
    variables.common.n = moment.n;
    variables.common.t = moment.t;
    return variables;
}

/* Each side may use the other's result, so the width is worked out again at the end. */
int size_options_evaluate(const Filter *filter, const SizeOptions *options, const Video *in, const Video *out,
                          int64_t sides[2])
{
    SizeVariables all = {.main = variables_at(in, options->moment)};
    if (options->uses_reference)
        all.ref = variables_at(&options->reference, options->reference_moment);
    all.plain = options->rules == SIZE_AS_SCALE2REF ? all.ref : all.main;
    Variables *values = &all.plain.common;
    const Variables of_output = variables_for(out);
    memcpy(values->out_chroma, of_output.chroma, sizeof(values->out_chroma));
    for (int turn = 0; turn < 3; turn++) {
        const int side = turn % 2;
        const double value = expression_value(&options->sides[side], (const Variables *)&all);
        if (turn && (!(fabs(value) < INT_MAX) || (value != 0 && fabs(value) < 1 && !filter->as_stock)))
            return FILTER_ERROR(filter, "%s='%s' comes to %g, which is no size: each side must be from 1 to %d.",
                                side_names[side], text_of(options, side), value, GPU_MAX_SIDE);
        values->out[side] = fabs(value) < 1 ? values->in[side] : trunc(value);
    }
    sides[0] = (int64_t)values->out[0];
    sides[1] = (int64_t)values->out[1];
    return 0;
}

/* The side that keeps the input's shape, to the nearest multiple. */
static int64_t in_proportion(const int64_t shape[2], const int64_t sides[2], int side, int64_t multiple)
{
    return av_rescale(sides[!side], shape[side], shape[!side] * multiple) * multiple;
}

static void fit_sides(const SizeOptions *options, bool rounds_twice, const int64_t shape[2], int64_t sides[2])
{
    if (sides[0] < 0 && sides[1] < 0) {
        sides[0] = shape[0];
        sides[1] = shape[1];
    }
    for (int side = 0; side < 2; side++) {
        if (sides[side] < 0)
            sides[side] = in_proportion(shape, sides, side, -sides[side]);
    }
    const int64_t box[2] = {sides[0], sides[1]};
    const int64_t divisor = options->divisor;
    for (int side = 0; options->fit != FIT_EXACT && side < 2; side++) {
        const int64_t natural = in_proportion(shape, box, side, rounds_twice ? 1 : divisor);
        sides[side] = options->fit == FIT_INSIDE ? FFMIN(natural, box[side]) : FFMAX(natural, box[side]) + divisor - 1;
        sides[side] -= sides[side] % divisor;
    }
}

AVRational resized_aspect(const Video *in, const Video *out)
{
    return in->aspect.num ? av_mul_q(in->aspect, (AVRational){in->width * out->height, in->height * out->width})
                          : in->aspect;
}

int size_options_fit(const Filter *filter, const SizeOptions *options, const int64_t asked[2], const Video *in,
                     Video *out)
{
    int64_t sides[] = {asked[0], asked[1]};
    const double stretch = options->square_pixels && in->aspect.num ? av_q2d(in->aspect) : 1;
    const Video *model = options->rules == SIZE_AS_SCALE2REF ? &options->reference : in;
    const int64_t shape[2] = {(int64_t)av_clipd(model->width * stretch, 1, INT_MAX), model->height};
    fit_sides(options, filter->as_stock && STOCK_ROUNDS_SIZES_TWICE, shape, sides);
    if (FFMIN(sides[0], sides[1]) < 1 || FFMAX(sides[0], sides[1]) > GPU_MAX_SIDE)
        return FILTER_ERROR(filter,
                            "The output size %" PRId64 "x%" PRId64 " is out of range: each side must be from 1 to %d.",
                            sides[0], sides[1], GPU_MAX_SIDE);

    out->width = (int)sides[0];
    out->height = (int)sides[1];
    out->aspect = options->square_pixels ? (AVRational){1, 1} : resized_aspect(in, out);
    return 0;
}

int size_options_apply(const Filter *filter, const SizeOptions *options, const Video *in, Video *out)
{
    int64_t sides[2];
    const int status = size_options_evaluate(filter, options, in, out, sides);
    return status < 0 ? status : size_options_fit(filter, options, sides, in, out);
}
