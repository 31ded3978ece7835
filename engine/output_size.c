#include "output_size.h"

#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/parseutils.h>

#include "expression.h"
#include "hwctx/pool.h"
#include "plugin/quirks.h"

static const VariableName names[] = {GEOMETRY_VARIABLES, SIZE_VARIABLES("ohsub", "ovsub", out_chroma), {0}};

static int set_expression(char **expression, int value)
{
    av_free(*expression);
    return (*expression = av_asprintf("%d", value)) ? 0 : AVERROR(ENOMEM);
}

int size_options_check(const Filter *filter, SizeOptions *options)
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

    const Variables values = {0};
    double ignored;
    const int status = options->width ? expression_evaluate(filter, "w", options->width, names, &values, &ignored) : 0;
    return status < 0 || !options->height ? status
                                          : expression_evaluate(filter, "h", options->height, names, &values, &ignored);
}

/* Each side may use the other's result, so the width is worked out again at the end. */
int size_options_evaluate(const Filter *filter, const SizeOptions *options, const Video *in, const Video *out,
                          int64_t sides[2])
{
    Variables values = variables_for(in);
    const Variables of_output = variables_for(out);
    memcpy(values.out_chroma, of_output.chroma, sizeof(values.out_chroma));
    const char *const texts[] = {options->width ? options->width : "iw", options->height ? options->height : "ih"};
    for (int turn = 0; turn < 3; turn++) {
        const int side = turn % 2;
        double value;
        const int status = expression_evaluate(filter, side ? "h" : "w", texts[side], names, &values, &value);
        if (status < 0)
            return status;
        if (turn && (!(fabs(value) < INT_MAX) || (value != 0 && fabs(value) < 1 && !filter->as_stock)))
            return FILTER_ERROR(filter, "%s='%s' comes to %g, which is no size: each side must be from 1 to %d.",
                                side ? "h" : "w", texts[side], value, GPU_MAX_SIDE);
        values.out[side] = fabs(value) < 1 ? values.in[side] : trunc(value);
    }
    sides[0] = (int64_t)values.out[0];
    sides[1] = (int64_t)values.out[1];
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

int size_options_fit(const Filter *filter, const SizeOptions *options, const int64_t asked[2], const Video *in,
                     Video *out)
{
    int64_t sides[] = {asked[0], asked[1]};
    const double stretch = options->square_pixels && in->aspect.num ? av_q2d(in->aspect) : 1;
    const int64_t shape[2] = {(int64_t)av_clipd(in->width * stretch, 1, INT_MAX), in->height};
    fit_sides(options, filter->as_stock && STOCK_ROUNDS_SIZES_TWICE, shape, sides);
    if (FFMIN(sides[0], sides[1]) < 1 || FFMAX(sides[0], sides[1]) > GPU_MAX_SIDE)
        return FILTER_ERROR(filter,
                            "The output size %" PRId64 "x%" PRId64 " is out of range: each side must be from 1 to %d.",
                            sides[0], sides[1], GPU_MAX_SIDE);

    out->width = (int)sides[0];
    out->height = (int)sides[1];
    if (options->square_pixels)
        out->aspect = (AVRational){1, 1};
    else if (in->aspect.num)
        out->aspect = av_mul_q(in->aspect, (AVRational){in->width * out->height, in->height * out->width});
    return 0;
}

int size_options_apply(const Filter *filter, const SizeOptions *options, const Video *in, Video *out)
{
    int64_t sides[2];
    const int status = size_options_evaluate(filter, options, in, out, sides);
    return status < 0 ? status : size_options_fit(filter, options, sides, in, out);
}
