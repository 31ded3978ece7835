#include "output_size.h"

#include <math.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>

#include "expression.h"
#include "hwctx/pool.h"

enum { IN_W, IW, IN_H, IH, OUT_W, OW, OUT_H, OH, A, SAR, DAR, HSUB, VSUB, OHSUB, OVSUB, VARIABLE_COUNT };
static const char *const variable_names[] = {"in_w", "iw",  "in_h", "ih",   "out_w", "ow",    "out_h", "oh",
                                             "a",    "sar", "dar",  "hsub", "vsub",  "ohsub", "ovsub", NULL};

static int evaluate(const Filter *filter, const char *option, const char *text, const double *values, double *result)
{
    return expression_evaluate(filter, option, text, variable_names, values, result);
}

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

    const double values[VARIABLE_COUNT] = {0};
    double ignored;
    const int status = options->width ? evaluate(filter, "w", options->width, values, &ignored) : 0;
    return status < 0 || !options->height ? status : evaluate(filter, "h", options->height, values, &ignored);
}

/* Each side may use the other's result, so the width is worked out again at the end. */
static int evaluate_sides(const Filter *filter, const SizeOptions *options, const Video *in, const Video *out,
                          int64_t sides[2])
{
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(in->format);
    const AVPixFmtDescriptor *to = av_pix_fmt_desc_get(out->format);
    const double sar = in->aspect.num ? av_q2d(in->aspect) : 1;
    const double shape = (double)in->width / in->height;
    double values[VARIABLE_COUNT] = {in->width,
                                     in->width,
                                     in->height,
                                     in->height,
                                     NAN,
                                     NAN,
                                     NAN,
                                     NAN,
                                     shape,
                                     sar,
                                     shape * sar,
                                     1 << from->log2_chroma_w,
                                     1 << from->log2_chroma_h,
                                     1 << to->log2_chroma_w,
                                     1 << to->log2_chroma_h};
    const char *const texts[] = {options->width ? options->width : "iw", options->height ? options->height : "ih"};
    for (int turn = 0; turn < 3; turn++) {
        const int side = turn % 2;
        double value;
        const int status = evaluate(filter, side ? "h" : "w", texts[side], values, &value);
        if (status < 0)
            return status;
        if (turn && (!(fabs(value) < INT_MAX) || (value != 0 && fabs(value) < 1)))
            return FILTER_ERROR(filter, "%s='%s' comes to %g, which is no size: each side must be from 1 to %d.",
                                side ? "h" : "w", texts[side], value, GPU_MAX_SIDE);
        value = value == 0 ? values[IN_W + 2 * side] : trunc(value);
        values[OUT_W + 2 * side] = values[OW + 2 * side] = value;
    }
    sides[0] = (int64_t)values[OW];
    sides[1] = (int64_t)values[OH];
    return 0;
}

/* The side that keeps the input's shape, to the nearest multiple. */
static int64_t in_proportion(const int64_t shape[2], const int64_t sides[2], int side, int64_t multiple)
{
    return av_rescale(sides[!side], shape[side], shape[!side] * multiple) * multiple;
}

static void fit_sides(const SizeOptions *options, const int64_t shape[2], int64_t sides[2])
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
        const int64_t natural = in_proportion(shape, box, side, divisor);
        sides[side] = options->fit == FIT_INSIDE ? FFMIN(natural, box[side]) : FFMAX(natural, box[side]) + divisor - 1;
        sides[side] -= sides[side] % divisor;
    }
}

int size_options_apply(const Filter *filter, const SizeOptions *options, const Video *in, Video *out)
{
    int64_t sides[2];
    const int status = evaluate_sides(filter, options, in, out, sides);
    if (status < 0)
        return status;
    const double stretch = options->square_pixels && in->aspect.num ? av_q2d(in->aspect) : 1;
    const int64_t shape[2] = {(int64_t)av_clipd(in->width * stretch, 1, INT_MAX), in->height};
    fit_sides(options, shape, sides);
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
