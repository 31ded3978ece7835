#include <string.h>

#include "fixed_size.h"
#include "operators.h"

/* `model` is the input that the others must match. */
static Shape joined_shape(const Plan *plan, int model, int axis)
{
    const Shape *first = &node_input(plan, model)->shape;
    Shape shape = *first;
    shape.dims[axis] = 0;
    for (int i = 0; i < plan->node->input_count; i++) {
        const Tensor *input = node_input(plan, i);
        Shape own = input->shape;
        if (!input->view && node_input(plan, model)->view)
            fixed_size_match(plan, model, &own);
        own.dims[axis] = first->dims[axis];
        if (!shape_equal(&own, first))
            job_refuse(plan->job, "The shapes %s and %s do not fit together.", shape_as_text(first).text,
                       shape_as_text(&input->shape).text);
        shape.dims[axis] += input->shape.dims[axis];
        shape_count(plan->job, &shape);
    }
    return shape;
}

static const Tensor *join_constants(const Plan *plan, const Shape *shape, int axis)
{
    Tensor *result = tensor_new(plan->job, node_input(plan, 0)->type, shape);
    Shape outer = *shape;
    outer.rank = axis;
    const int64_t runs = shape_count(plan->job, shape) ? shape_count(plan->job, &outer) : 0;
    job_spend(plan->job, 8.0 * (double)runs * plan->node->input_count);
    double *next = result->values;
    for (int64_t run = 0; run < runs; run++) {
        for (int i = 0; i < plan->node->input_count; i++) {
            const Tensor *input = node_input(plan, i);
            const int64_t length = shape_count(plan->job, &input->shape) / runs;
            for (int64_t k = 0; k < length; k++)
                *next++ = tensor_at(input, run * length + k);
        }
    }
    return result;
}

typedef struct Joining {
    Piece *inputs[LAYER_MAX_INPUTS];
    int input_count;
    MapShape shape; /* so far */
    Pick *picks;
} Joining;

static Piece *join(Plan *plan, const Joining *joining)
{
    Pick *picks = job_allocate(plan->job, joining->shape.channels, sizeof(*picks));
    memcpy(picks, joining->picks, joining->shape.channels * sizeof(*picks));
    return piece_rearrangement(&plan->pieces, joining->inputs, joining->input_count, joining->shape,
                               (Rearrangement){1, 1, picks});
}

static void add_map(Plan *plan, Joining *joining, Piece *map)
{
    if (joining->input_count == LAYER_MAX_INPUTS) {
        joining->inputs[0] = join(plan, joining);
        joining->input_count = 1;
        for (int c = 0; c < joining->shape.channels; c++)
            joining->picks[c] = (Pick){0, (int16_t)c};
    }
    for (int c = 0; c < map->shape.channels; c++)
        joining->picks[joining->shape.channels++] = (Pick){(int16_t)joining->input_count, (int16_t)c};
    joining->inputs[joining->input_count++] = map;
}

/* A constant, such as a denoiser's noise level, becomes channels of zeros that it is added to. */
static const Tensor *join_maps(Plan *plan, const Shape *shape, MapAxes axes)
{
    const MapShape whole = piece_shape(plan->job, shape->dims[axes.channel], shape->dims[axes.x], shape->dims[axes.y]);
    Joining joining = {.shape = {0, whole.width, whole.height},
                       .picks = job_allocate(plan->job, whole.channels, sizeof(Pick))};
    float *constants = job_allocate(plan->job, whole.channels, sizeof(*constants));
    bool has_constants = false;
    for (int i = 0; i < plan->node->input_count; i++) {
        const Tensor *input = node_input(plan, i);
        if (input->view) {
            add_map(plan, &joining, view_piece(&plan->pieces, input, axes));
            continue;
        }
        const float *values = node_per_channel(plan, input, &input->shape, axes);
        for (int c = 0; c < input->shape.dims[axes.channel]; c++) {
            has_constants |= values[c] != 0;
            constants[joining.shape.channels] = values[c];
            joining.picks[joining.shape.channels++] = (Pick){-1};
        }
    }
    Piece *piece = join(plan, &joining);
    if (has_constants)
        piece = piece_step(&plan->pieces, piece, STEP_ADD, constants, NULL);
    return view_of(plan->job, piece, shape->rank, axes);
}

const Tensor *onnx_concat(Plan *plan)
{
    int model = 0;
    for (int i = plan->node->input_count - 1; i >= 0; i--)
        model = node_input(plan, i)->view ? i : model;
    const Tensor *first = node_input(plan, model);
    const int axis = node_axis(plan, node_whole(plan, "axis", 0), first->shape.rank);
    const Shape shape = joined_shape(plan, model, axis);
    if (plan->node->input_count == 1)
        return first;
    if (!first->view)
        return join_constants(plan, &shape, axis);
    const MapAxes axes = view_axes(&plan->pieces, first);
    if (axis != axes.channel)
        job_refuse(plan->job,
                   "It joins maps along the axis %d. Only their channels can be joined, so padding cannot be circular.",
                   axis);
    return join_maps(plan, &shape, axes);
}
