#include <math.h>

#include <libavutil/common.h>

#include "fixed_size.h"
#include "operators.h"

typedef enum Method { NEAREST, LINEAR, CUBIC } Method;
typedef enum Rounding { HALF_DOWN, HALF_UP, DOWN, UP } Rounding;
typedef enum Alignment { HALF_PIXEL, PYTORCH, SYMMETRIC, CORNERS, ASYMMETRIC, TENSORFLOW } Alignment;

typedef struct Resizing {
    Method method;
    Rounding rounding;
    Alignment alignment;
    double cubic_slope;
    bool excludes_outside, antialiases;
} Resizing;

typedef struct Stretch {
    int64_t inputs, outputs;
    float scale;
} Stretch;

static Resizing read_attributes(const Plan *plan)
{
    static const char *const methods[] = {"nearest", "linear", "cubic", NULL};
    static const char *const roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil", NULL};
    static const char *const alignments[] = {"half_pixel",
                                             "pytorch_half_pixel",
                                             "half_pixel_symmetric",
                                             "align_corners",
                                             "asymmetric",
                                             "tf_half_pixel_for_nn",
                                             NULL};
    node_choice(plan, "keep_aspect_ratio_policy", (const char *const[]){"stretch", NULL});
    return (Resizing){
        node_choice(plan, "mode", methods),
        node_choice(plan, "nearest_mode", roundings),
        node_choice(plan, "coordinate_transformation_mode", alignments),
        node_real(plan, "cubic_coeff_a", -0.75),
        node_whole(plan, "exclude_outside", 0),
        node_whole(plan, "antialias", 0),
    };
}

/* In single precision, as the runtimes work, so that the nearest sample falls the same way. */
static float source_position(Alignment alignment, const Stretch *stretch, int output)
{
    const float position = (float)output, inputs = (float)stretch->inputs, outputs = (float)stretch->outputs;
    const float centred = (position + 0.5f) / stretch->scale - 0.5f;
    switch (alignment) {
    case PYTORCH:
        return outputs > 1 ? centred : 0;
    case SYMMETRIC:
        return inputs / 2 * (1 - outputs / (stretch->scale * inputs)) + centred;
    case CORNERS:
        return outputs > 1 ? position * (inputs - 1) / (outputs - 1) : 0;
    case ASYMMETRIC:
        return position / stretch->scale;
    case TENSORFLOW:
        return (position + 0.5f) / stretch->scale;
    default:
        return centred;
    }
}

static int nearest_to(Rounding rounding, double position)
{
    /* A scale such as 1.3 is inexact, which must not decide a tie. */
    const double slack = 1e-6;
    return (int)(rounding == HALF_DOWN ? ceil(position - 0.5 - slack)
                 : rounding == HALF_UP ? floor(position + 0.5 + slack)
                 : rounding == DOWN    ? floor(position)
                                       : ceil(position));
}

static double weight_at(const Resizing *resizing, double distance)
{
    const double a = resizing->cubic_slope, d = fabs(distance);
    if (resizing->method == LINEAR)
        return fmax(1 - d, 0);
    return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? a * (d - 1) * (d - 2) * (d - 2) : 0;
}

static Taps nearest_taps(Job *job, const Resizing *resizing, const Stretch *stretch, bool is_unchanged)
{
    const Taps taps = piece_taps(job, (int)stretch->outputs, 1);
    for (int i = 0; i < stretch->outputs; i++) {
        const int place = nearest_to(resizing->rounding, source_position(resizing->alignment, stretch, i));
        taps.places[i] = is_unchanged ? i : av_clip(place, 0, (int)stretch->inputs - 1);
    }
    return taps;
}

static Taps resize_taps(Job *job, const Resizing *resizing, const Stretch *stretch)
{
    const bool is_unchanged = stretch->scale == 1 && stretch->inputs == stretch->outputs;
    if (resizing->method == NEAREST || is_unchanged)
        return nearest_taps(job, resizing, stretch, is_unchanged);
    const double width = resizing->antialiases && stretch->scale < 1 ? 1.0 / stretch->scale : 1;
    const double reach = width * (resizing->method == LINEAR ? 1 : 2);
    if (2 * reach > NETWORK_MAX_WINDOW)
        job_refuse(job, "It averages over more samples than the limit of %d.", NETWORK_MAX_WINDOW);
    const Taps taps = piece_taps(job, (int)stretch->outputs, (int)ceil(2 * reach));
    for (int i = 0; i < stretch->outputs; i++) {
        const double position = source_position(resizing->alignment, stretch, i);
        float *weights = &taps.weights[i * taps.count];
        double sum = 0;
        for (int k = 0, place = (int)floor(position - reach) + 1; k < taps.count; k++, place++) {
            const int inside = taps.places[i * taps.count + k] = av_clip(place, 0, (int)stretch->inputs - 1);
            const bool counts = inside == place || !resizing->excludes_outside;
            sum += weights[k] = counts ? (float)weight_at(resizing, (place - position) / width) : 0;
        }
        for (int k = 0; k < taps.count && sum != 0; k++)
            weights[k] = (float)(weights[k] / sum);
    }
    return taps;
}

static void find_stretches(const Plan *plan, Stretch *stretches)
{
    const Shape *shape = &node_input(plan, 0)->shape;
    const Shape axes = node_axes(plan, node_numbers(plan, "axes"), shape->rank);
    const Tensor *scales = node_input(plan, 2);
    Shape sizes = node_list(plan, node_input(plan, 3));
    const int64_t scale_count = scales ? shape_count(plan->job, &scales->shape) : 0;
    if ((scale_count && sizes.rank) || scale_count + sizes.rank != axes.rank)
        job_refuse(plan->job, "It needs either a scale or a size for each of %d axes.", axes.rank);
    if (sizes.rank)
        fixed_size_resize(plan, &axes, &sizes);
    for (int axis = 0; axis < shape->rank; axis++)
        stretches[axis] = (Stretch){shape->dims[axis], shape->dims[axis], 1};
    for (int i = 0; i < axes.rank; i++) {
        Stretch *stretch = &stretches[axes.dims[i]];
        const float inputs = (float)stretch->inputs;
        stretch->scale = scale_count ? (float)tensor_at(scales, i) : (float)sizes.dims[i] / inputs;
        if (!(stretch->scale > 0 && stretch->scale <= NETWORK_MAX_SIDE))
            job_refuse(plan->job, "A scale of %g is not possible.", stretch->scale);
        stretch->outputs = scale_count ? (int64_t)(inputs * stretch->scale) : sizes.dims[i];
    }
}

const Tensor *onnx_resize(Plan *plan)
{
    const Tensor *tensor = node_input(plan, 0);
    if (!tensor->view)
        job_refuse(plan->job, "The operator is supported only on the picture, and not on a constant.");
    const Resizing resizing = read_attributes(plan);
    const MapAxes axes = view_axes(&plan->pieces, tensor);
    Piece *input = view_piece(&plan->pieces, tensor, axes);
    Stretch stretches[ONNX_MAX_RANK] = {0};
    find_stretches(plan, stretches);
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        if (axis != axes.x && axis != axes.y && stretches[axis].outputs != stretches[axis].inputs)
            job_refuse(plan->job, "It resizes the axis %d. Only the height and the width can be resized.", axis);
    }
    const Stretch *x = &stretches[axes.x], *y = &stretches[axes.y];
    const MapShape shape = piece_shape(plan->job, input->shape.channels, x->outputs, y->outputs);
    const Sampling sampling = {resize_taps(plan->job, &resizing, x), resize_taps(plan->job, &resizing, y)};
    return view_of(plan->job, piece_sampling(&plan->pieces, input, shape, sampling), tensor->shape.rank, axes);
}
