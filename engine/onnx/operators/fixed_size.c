#include "fixed_size.h"

#include <libavutil/common.h>
#include <libavutil/mathematics.h>

static const Tensor *declared_value(const Plan *plan, int value)
{
    const Tensor *declared = plan->declared && value >= 0 ? plan->declared->values[value] : NULL;
    return declared && (!plan->values[value] || plan->values[value]->shape.rank == declared->shape.rank) ? declared
                                                                                                         : NULL;
}

const Tensor *fixed_size_input(const Plan *plan, int index)
{
    const Tensor *declared = declared_value(plan, plan->node->inputs[index]);
    return declared ? declared : node_input(plan, index);
}

static bool is_unchanged(const Plan *plan, int input, int index, int64_t number)
{
    const Tensor *declared = declared_value(plan, plan->node->inputs[input]);
    return declared && index < shape_count(plan->job, &declared->shape) && tensor_whole_at(declared, index) == number;
}

void fixed_size_reshape(const Plan *plan, Shape *target)
{
    const Tensor *input = node_input(plan, 0), *declared = declared_value(plan, plan->node->outputs[0]);
    if (!input->view || !declared || declared->shape.rank != target->rank)
        return;
    for (int axis = 0; axis < target->rank; axis++) {
        if (target->dims[axis] > 0 && is_unchanged(plan, 1, axis, target->dims[axis]) &&
            (target->dims[axis] = view_size_for(plan->job, declared, axis, input)) < 0)
            job_refuse(plan->job, "The shape %s does not divide into whole blocks.", shape_as_text(&input->shape).text);
    }
}

void fixed_size_match(const Plan *plan, int index, Shape *shape)
{
    const Shape *declared = &fixed_size_input(plan, index)->shape, *real = &node_input(plan, index)->shape;
    for (int axis = shape->rank - 1, own = real->rank - 1; axis >= 0 && own >= 0; axis--, own--) {
        if (shape->dims[axis] == declared->dims[own])
            shape->dims[axis] = real->dims[own];
    }
}

/* The sizes are those of the value, `times` as large, on each axis that the node changes. */
static bool resize_like(const Plan *plan, int value, int times, const Shape *axes, Shape *sizes)
{
    const Tensor *declared = declared_value(plan, value), *real = declared ? plan->values[value] : NULL;
    const Shape *input = &fixed_size_input(plan, 0)->shape;
    if (!real || !real->view || real->shape.rank != input->rank)
        return false;
    Shape result = *sizes;
    for (int i = 0; i < axes->rank; i++) {
        const int64_t axis = axes->dims[i];
        if (!is_unchanged(plan, 3, i, sizes->dims[i]))
            continue;
        if (sizes->dims[i] == input->dims[axis])
            result.dims[i] = node_input(plan, 0)->shape.dims[axis];
        else if (sizes->dims[i] == declared->shape.dims[axis] * times)
            result.dims[i] = real->shape.dims[axis] * times;
        else
            return false;
    }
    *sizes = result;
    return true;
}

/* The size of a map from further up, which the result is likely to meet. Or else a multiple, or else the same ratio. */
void fixed_size_resize(const Plan *plan, const Shape *axes, Shape *sizes)
{
    if (!plan->declared)
        return;
    job_spend(plan->job, 8.0 * plan->graph->node_count);
    for (int i = (int)(plan->node - plan->graph->nodes) - 1; i >= 0; i--) {
        if (resize_like(plan, plan->graph->nodes[i].outputs[0], 1, axes, sizes))
            return;
    }
    for (int times = 1; times <= ONNX_MAX_SCALE; times++) {
        if (resize_like(plan, plan->graph->input, times, axes, sizes))
            return;
    }
    const Shape *declared = &fixed_size_input(plan, 0)->shape, *real = &node_input(plan, 0)->shape;
    for (int i = 0; i < axes->rank; i++) {
        const int64_t axis = axes->dims[i];
        if (is_unchanged(plan, 3, i, sizes->dims[i]))
            sizes->dims[i] = av_rescale_rnd(sizes->dims[i], real->dims[axis], declared->dims[axis], AV_ROUND_DOWN);
    }
}

int64_t fixed_size_slice_end(const Plan *plan, int index, int axis, int64_t end)
{
    const Tensor *input = node_input(plan, 0);
    if (!input->view || end <= 0 || !is_unchanged(plan, 2, index, end))
        return end;
    const int64_t declared = fixed_size_input(plan, 0)->shape.dims[axis];
    /* An end in the first half takes a strip at the edge, as padding by hand does. */
    return end * 2 <= declared ? end : FFMAX(input->shape.dims[axis] - FFMAX(declared - end, 0), 0);
}
