/* Operators that make constants, or sum them up. */
#include <inttypes.h>
#include <math.h>

#include <libavutil/common.h>

#include "operators.h"

const Tensor *onnx_constant(Plan *plan)
{
    if (plan->node->attribute_count != 1 || !plan->node->attributes[0].numbers)
        job_refuse(plan->job, "It must hold one dense tensor of numbers.");
    return plan->node->attributes[0].numbers;
}

const Tensor *onnx_constant_of_shape(Plan *plan)
{
    const Tensor *value = node_numbers(plan, "value");
    const Shape shape = node_list(plan, node_input(plan, 0));
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.dims[axis] > NETWORK_MAX_SIDE)
            job_refuse(plan->job, "The shape %s is past the limit of %d a side.", shape_as_text(&shape).text,
                       NETWORK_MAX_SIDE);
    }
    return tensor_uniform(plan->job, value ? value->type : ELEMENT_FLOAT, &shape, node_scalar(plan, value, 0));
}

static int64_t within_rank(int64_t axis, int rank)
{
    return av_clip64(axis < 0 ? axis + rank : axis, 0, rank);
}

const Tensor *onnx_shape(Plan *plan)
{
    const Shape *shape = &node_input(plan, 0)->shape;
    const int64_t start = within_rank(node_whole(plan, "start", 0), shape->rank);
    const int64_t end = within_rank(node_whole(plan, "end", shape->rank), shape->rank);
    Tensor *result = tensor_new(plan->job, ELEMENT_INT64, &(Shape){1, {FFMAX(end - start, 0)}});
    for (int64_t axis = start; axis < end; axis++)
        result->values[axis - start] = (double)shape->dims[axis];
    return result;
}

const Tensor *onnx_size(Plan *plan)
{
    const int64_t count = shape_count(plan->job, &node_input(plan, 0)->shape);
    return tensor_uniform(plan->job, ELEMENT_INT64, &(Shape){0}, (double)count);
}

const Tensor *onnx_range(Plan *plan)
{
    const double start = node_scalar(plan, node_input(plan, 0), 0), limit = node_scalar(plan, node_input(plan, 1), 0);
    const double step = node_scalar(plan, node_input(plan, 2), 1);
    if (step == 0)
        job_refuse(plan->job, "Its step is zero.");
    const int64_t count = whole_number(fmax(ceil((limit - start) / step), 0));
    Tensor *result = tensor_new(plan->job, node_input(plan, 0)->type, &(Shape){1, {count}});
    for (int64_t i = 0; i < count; i++)
        result->values[i] = element_round(result->type, start + (double)i * step);
    return result;
}

const Tensor *onnx_cast(Plan *plan)
{
    const Tensor *input = node_input(plan, 0), *like = node_input(plan, 1);
    const int64_t type = like ? like->type : node_whole(plan, "to", 0);
    const bool is_real = type == (int)type && element_is_real((int)type);
    if (!is_real && (input->view || (type != ELEMENT_INT32 && type != ELEMENT_INT64 && type != ELEMENT_BOOL)))
        job_refuse(plan->job, "A cast of %s to the data type %" PRId64 " is not supported.",
                   input->view ? "the picture" : "a constant", type);
    if (input->view || input->type == type)
        return input;
    if (input->is_uniform)
        return tensor_uniform(plan->job, type, &input->shape, element_round(type, input->values[0]));
    Tensor *result = tensor_new(plan->job, type, &input->shape);
    for (int64_t i = 0, count = shape_count(plan->job, &input->shape); i < count; i++)
        result->values[i] = element_round(type, input->values[i]);
    return result;
}

const Tensor *onnx_reduce(Plan *plan)
{
    const Tensor *input = node_input(plan, 0), *listed = node_input_or_numbers(plan, 1, "axes");
    if (listed && !shape_count(plan->job, &listed->shape))
        listed = NULL;
    if (!listed && node_whole(plan, "noop_with_empty_axes", 0))
        return input;
    const Shape axes = node_axes(plan, listed, input->shape.rank);
    bool is_reduced[ONNX_MAX_RANK] = {0};
    for (int i = 0; i < axes.rank; i++)
        is_reduced[axes.dims[i]] = true;

    /* With the reduced axes last, each result comes from one run of elements. */
    int order[ONNX_MAX_RANK] = {0}, kept = 0;
    Shape shape = {0};
    for (int axis = 0, reduced = input->shape.rank - axes.rank; axis < input->shape.rank; axis++) {
        order[is_reduced[axis] ? reduced++ : kept++] = axis;
        if (!is_reduced[axis] || node_whole(plan, "keepdims", 1))
            shape.dims[shape.rank++] = is_reduced[axis] ? 1 : input->shape.dims[axis];
    }
    const Tensor *runs = tensor_transposed(plan->job, input, order);
    Tensor *result = tensor_new(plan->job, input->type, &shape);
    const int64_t count = shape_count(plan->job, &shape),
                  length = shape_count(plan->job, &runs->shape) / FFMAX(count, 1);
    for (int64_t i = 0; i < count; i++) {
        double value = plan->node->operation->action == STEP_MULTIPLY;
        for (int64_t k = 0; k < length; k++)
            value = plan->node->operation->compute(value, runs->values[i * length + k]);
        result->values[i] = element_round(result->type, value);
    }
    return result;
}
