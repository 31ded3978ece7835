/* Operators that work on each element by itself. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "fixed_size.h"
#include "operators.h"

static const Tensor *number(const Plan *plan, ElementType type, double value)
{
    return tensor_uniform(plan->job, type, &(Shape){0}, value);
}

/* Uniform if all that it is made from is. Returns how many values it stores. */
static int64_t new_result(Job *job, Tensor **result, ElementType type, const Shape *shape, bool is_uniform)
{
    *result = is_uniform ? tensor_uniform(job, type, shape, 0) : tensor_new(job, type, shape);
    const int64_t count = is_uniform ? 1 : shape_count(job, shape);
    job_spend(job, 4.0 * (double)count);
    return count;
}

static const Tensor *of_constants(Plan *plan, const NodeOperator *operation, const Tensor *a, const Tensor *b)
{
    const Shape shape = shape_broadcast(plan->job, &a->shape, &b->shape);
    a = tensor_expanded(plan->job, a, &shape);
    b = tensor_expanded(plan->job, b, &shape);
    const bool is_modulo = operation->compute == fmod, takes_divisors_sign = is_modulo && !node_whole(plan, "fmod", 0);
    const bool divides_whole = !element_is_real(a->type) && (is_modulo || operation->action == STEP_DIVIDE);
    Tensor *result;
    const int64_t count = new_result(plan->job, &result, operation->gives_truth ? ELEMENT_BOOL : a->type, &shape,
                                     a->is_uniform && b->is_uniform);
    for (int64_t i = 0; i < count; i++) {
        const double operand = tensor_at(b, i);
        if (divides_whole && operand == 0)
            job_refuse(plan->job, "It divides a whole number by zero.");
        double value = operation->compute(tensor_at(a, i), operand);
        if (takes_divisors_sign && value * operand < 0)
            value += operand;
        result->values[i] = element_round(result->type, value);
    }
    return result;
}

static const Tensor *with_constant(Plan *plan, StepAction action, const Tensor *map, const Tensor *constant,
                                   const Shape *constant_shape)
{
    const Shape shape = shape_broadcast(plan->job, &map->shape, constant_shape);
    map = view_expanded(plan->job, map, &shape);
    const MapAxes axes = view_axes(&plan->pieces, map);
    Piece *input = view_piece(&plan->pieces, map, axes);
    const int64_t channels = shape_with_rank(&constant->shape, shape.rank).dims[axes.channel];
    if (channels != 1 && channels != input->shape.channels)
        job_refuse(plan->job, "Its constant of the shape %s does not fit the picture's size.",
                   shape_as_text(&constant->shape).text);
    float *constants = action < STEP_SIGMOID ? node_per_channel(plan, constant, &shape, axes) : NULL;
    return view_of(plan->job, piece_step(&plan->pieces, input, action, constants, NULL), shape.rank, axes);
}

static const Tensor *of_maps(Plan *plan, StepAction action, const Tensor *a, const Tensor *b)
{
    const Shape shape = shape_broadcast(plan->job, &a->shape, &b->shape);
    a = view_expanded(plan->job, a, &shape);
    b = view_expanded(plan->job, b, &shape);
    const MapAxes axes = view_axes(&plan->pieces, a);
    Piece *input = view_piece(&plan->pieces, a, axes), *operand = view_piece(&plan->pieces, b, axes);
    return view_of(plan->job, piece_step(&plan->pieces, input, action, NULL, operand), shape.rank, axes);
}

static const Tensor *combined(Plan *plan, const NodeOperator *operation, const Tensor *a, const Tensor *b)
{
    if (!a->view && !b->view)
        return of_constants(plan, operation, a, b);
    if (a->view && b->view)
        return of_maps(plan, operation->action, a, b);
    const Tensor *map = a->view ? a : b, *constant = a->view ? b : a;
    Shape shape = constant->shape;
    if (shape_count(plan->job, &shape) > 1 && node_input(plan, !a->view) == map)
        fixed_size_match(plan, !a->view, &shape);
    return with_constant(plan, a->view ? operation->action : step_reversed(operation->action), map, constant, &shape);
}

const Tensor *onnx_binary(Plan *plan)
{
    const Tensor *result = node_input(plan, 0);
    for (int i = 1; i < plan->node->input_count; i++)
        result = combined(plan, plan->node->operation, result, node_input(plan, i));
    return result;
}

/* Most are a binary operation with a fixed operand. */
const Tensor *onnx_unary(Plan *plan)
{
    const char *type = plan->node->type;
    const double operand = !strcmp(type, "LeakyRelu")                     ? node_real(plan, "alpha", 0.01)
                           : !strcmp(type, "Neg") || !strcmp(type, "Abs") ? -1
                                                                          : !strcmp(type, "Reciprocal");
    return combined(plan, plan->node->operation, node_input(plan, 0), number(plan, ELEMENT_FLOAT, operand));
}

const Tensor *onnx_clip(Plan *plan)
{
    static const NodeOperator at_least = {.compute = fmax, .action = STEP_AT_LEAST};
    static const NodeOperator at_most = {.compute = fmin, .action = STEP_AT_MOST};
    const double least = node_scalar(plan, node_input(plan, 1), -INFINITY);
    const double most = node_scalar(plan, node_input(plan, 2), INFINITY);
    const Tensor *result = node_input(plan, 0);
    if (least > -FLT_MAX)
        result = combined(plan, &at_least, result, number(plan, ELEMENT_FLOAT, least));
    if (most < FLT_MAX)
        result = combined(plan, &at_most, result, number(plan, ELEMENT_FLOAT, most));
    return result;
}

const Tensor *onnx_batch_normalization(Plan *plan)
{
    Piece *piece = node_map(plan);
    const int channels = piece->shape.channels;
    if (node_whole(plan, "training_mode", 0))
        job_refuse(plan->job, "It is in training mode. Call eval() before the export.");
    for (int i = 1; i <= 4; i++) {
        if (!shape_equal(&node_input(plan, i)->shape, &(Shape){1, {channels}}))
            job_refuse(plan->job, "Its input %d has the shape %s, for %d channels.", i + 1,
                       shape_as_text(&node_input(plan, i)->shape).text, channels);
    }
    const Tensor *gain = node_input(plan, 1), *offset = node_input(plan, 2);
    const Tensor *mean = node_input(plan, 3), *variance = node_input(plan, 4);
    const double epsilon = node_real(plan, "epsilon", 1e-5);
    float *scales = job_allocate(plan->job, channels, sizeof(*scales));
    float *biases = job_allocate(plan->job, channels, sizeof(*biases));
    for (int c = 0; c < channels; c++) {
        const double scale = tensor_at(gain, c) / sqrt(tensor_at(variance, c) + epsilon);
        scales[c] = (float)scale;
        biases[c] = (float)(tensor_at(offset, c) - tensor_at(mean, c) * scale);
    }
    piece = piece_step(&plan->pieces, piece, STEP_MULTIPLY, scales, NULL);
    return view_of(plan->job, piece_step(&plan->pieces, piece, STEP_ADD, biases, NULL), 4, CHANNELS_FIRST);
}

const Tensor *onnx_where(Plan *plan)
{
    Shape shape = {0};
    const Tensor *inputs[3];
    for (int i = 0; i < 3; i++)
        shape = shape_broadcast(plan->job, &shape, &node_input(plan, i)->shape);
    for (int i = 0; i < 3; i++)
        inputs[i] = tensor_expanded(plan->job, node_input(plan, i), &shape);
    Tensor *result;
    const int64_t count = new_result(plan->job, &result, inputs[1]->type, &shape, false);
    for (int64_t i = 0; i < count; i++)
        result->values[i] = tensor_at(inputs[tensor_at(inputs[0], i) != 0 ? 1 : 2], i);
    return result;
}
