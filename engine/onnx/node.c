#include <inttypes.h>
#include <string.h>

#include "plan.h"

const Tensor *node_input(const Plan *plan, int index)
{
    const GraphNode *node = plan->node;
    return index < node->input_count && node->inputs[index] >= 0 ? plan->values[node->inputs[index]] : NULL;
}

static const NodeAttribute *find_attribute(const Plan *plan, const char *name)
{
    for (int i = 0; i < plan->node->attribute_count; i++) {
        if (!strcmp(plan->node->attributes[i].name, name))
            return &plan->node->attributes[i];
    }
    return NULL;
}

const Tensor *node_numbers(const Plan *plan, const char *name)
{
    const NodeAttribute *attribute = find_attribute(plan, name);
    if (attribute && !attribute->numbers)
        job_refuse(plan->job, "Its attribute %s holds no numbers.", name);
    return attribute ? attribute->numbers : NULL;
}

double node_scalar(const Plan *plan, const Tensor *tensor, double otherwise)
{
    if (tensor && shape_count(plan->job, &tensor->shape) != 1)
        job_refuse(plan->job, "It has the shape %s in place of one number.", shape_as_text(&tensor->shape).text);
    return tensor ? tensor->values[0] : otherwise;
}

double node_real(const Plan *plan, const char *name, double otherwise)
{
    return node_scalar(plan, node_numbers(plan, name), otherwise);
}

int64_t node_whole(const Plan *plan, const char *name, int64_t otherwise)
{
    return whole_number(node_real(plan, name, (double)otherwise));
}

int node_choice(const Plan *plan, const char *name, const char *const *choices)
{
    const NodeAttribute *attribute = find_attribute(plan, name);
    const char *text = attribute ? attribute->text : "";
    for (int i = 0; choices[i]; i++) {
        if (!text[0] || !strcmp(text, choices[i]))
            return i;
    }
    job_refuse(plan->job, "%s=%.60s is not supported.", name, text);
}

Shape node_list(const Plan *plan, const Tensor *tensor)
{
    Shape list = {0};
    for (int64_t i = 0, count = tensor ? shape_count(plan->job, &tensor->shape) : 0; i < count; i++)
        shape_insert(plan->job, &list, list.rank, tensor_whole_at(tensor, i));
    return list;
}

int node_axis(const Plan *plan, int64_t axis, int rank)
{
    if (axis < -rank || axis >= rank)
        job_refuse(plan->job, "There is no axis %" PRId64 " among %d.", axis, rank);
    return (int)(axis < 0 ? axis + rank : axis);
}

Shape node_axes(const Plan *plan, const Tensor *tensor, int rank)
{
    Shape axes = tensor ? node_list(plan, tensor) : (Shape){rank, {0, 1, 2, 3, 4, 5, 6, 7}};
    unsigned seen = 0;
    for (int i = 0; i < axes.rank; i++) {
        const int axis = node_axis(plan, axes.dims[i], rank);
        if (seen >> axis & 1)
            job_refuse(plan->job, "It names the axis %d twice.", axis);
        seen |= 1u << axis;
        axes.dims[i] = axis;
    }
    return axes;
}

const Tensor *node_input_or_numbers(const Plan *plan, int index, const char *name)
{
    return node_input(plan, index) ? node_input(plan, index) : node_numbers(plan, name);
}

Piece *node_map(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    if (!input->view)
        job_refuse(plan->job, "The operator is supported only on the picture, and not on a constant.");
    if (input->shape.rank != 4)
        job_refuse(plan->job, "Its input has the shape %s, where 4 axes are needed.",
                   shape_as_text(&input->shape).text);
    return view_piece(&plan->pieces, input, CHANNELS_FIRST);
}

float *node_per_channel(const Plan *plan, const Tensor *constant, const Shape *shape, MapAxes axes)
{
    const Shape own = shape_with_rank(&constant->shape, shape->rank);
    const int64_t channels = own.dims[axes.channel], count = constant->is_uniform ? 0 : shape_count(plan->job, &own);
    int64_t stride = 1;
    for (int axis = axes.channel + 1; axis < own.rank; axis++)
        stride *= own.dims[axis];
    job_spend(plan->job, 4.0 * (double)count);
    for (int64_t i = 0; i < count; i++) {
        const int64_t first = i / stride % channels * stride;
        if (i != first && constant->values[i] != constant->values[first])
            job_refuse(plan->job, "Its constant of the shape %s differs from pixel to pixel, which is not supported.",
                       shape_as_text(&constant->shape).text);
    }
    float *values = job_allocate(plan->job, shape->dims[axes.channel], sizeof(*values));
    for (int64_t c = 0; c < shape->dims[axes.channel]; c++)
        values[c] = (float)tensor_at(constant, channels == 1 ? 0 : c * stride);
    return values;
}
