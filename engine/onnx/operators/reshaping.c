/* Operators that give the same elements another shape or order, or repeat them. */
#include <inttypes.h>

#include "fixed_size.h"
#include "operators.h"

const Tensor *onnx_identity(Plan *plan)
{
    return node_input(plan, 0);
}

const Tensor *onnx_reshape(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    Shape shape = node_list(plan, node_input(plan, 1));
    fixed_size_reshape(plan, &shape);
    int open = -1;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (!shape.dims[axis] && axis < input->shape.rank && !node_whole(plan, "allowzero", 0))
            shape.dims[axis] = input->shape.dims[axis];
        if (shape.dims[axis] == -1 && open < 0)
            shape.dims[open = axis] = 1;
    }
    const int64_t known = shape_count(plan->job, &shape);
    if (open >= 0 && known)
        shape.dims[open] = shape_count(plan->job, &input->shape) / known;
    return tensor_reshaped(plan->job, input, &shape);
}

const Tensor *onnx_flatten(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    const int64_t axis = node_whole(plan, "axis", 1);
    const int split = axis == input->shape.rank ? input->shape.rank : node_axis(plan, axis, input->shape.rank);
    Shape shape = {2, {1, 1}};
    for (int i = 0; i < input->shape.rank; i++)
        shape.dims[i >= split] *= input->shape.dims[i];
    return tensor_reshaped(plan->job, input, &shape);
}

static bool is_listed(const Shape *axes, int axis)
{
    for (int i = 0; i < axes->rank; i++) {
        if (axes->dims[i] == axis)
            return true;
    }
    return false;
}

const Tensor *onnx_squeeze(Plan *plan)
{
    const Tensor *input = node_input(plan, 0), *listed = node_input_or_numbers(plan, 1, "axes");
    const Shape axes = node_axes(plan, listed, input->shape.rank);
    Shape shape = {0};
    for (int axis = 0; axis < input->shape.rank; axis++) {
        if (listed ? !is_listed(&axes, axis) : input->shape.dims[axis] != 1)
            shape.dims[shape.rank++] = input->shape.dims[axis];
    }
    return tensor_reshaped(plan->job, input, &shape);
}

const Tensor *onnx_unsqueeze(Plan *plan)
{
    const Tensor *input = node_input(plan, 0), *listed = node_input_or_numbers(plan, 1, "axes");
    if (!listed)
        job_refuse(plan->job, "It names no axes.");
    const int rank = input->shape.rank + node_list(plan, listed).rank;
    const Shape axes = node_axes(plan, listed, rank);
    Shape shape = input->shape;
    for (int axis = 0; axis < rank; axis++) {
        if (is_listed(&axes, axis))
            shape_insert(plan->job, &shape, axis, 1);
    }
    return tensor_reshaped(plan->job, input, &shape);
}

const Tensor *onnx_transpose(Plan *plan)
{
    const Tensor *input = node_input(plan, 0), *listed = node_numbers(plan, "perm");
    const int rank = input->shape.rank;
    const Shape axes = node_axes(plan, listed, rank);
    if (axes.rank != rank)
        job_refuse(plan->job, "It orders %d axes, of %d.", axes.rank, rank);
    int order[ONNX_MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++)
        order[axis] = listed ? (int)axes.dims[axis] : rank - 1 - axis;
    return view_transposed(plan->job, input, order);
}

const Tensor *onnx_expand(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    Shape shape = node_list(plan, node_input(plan, 1));
    fixed_size_match(plan, 0, &shape);
    shape = shape_broadcast(plan->job, &input->shape, &shape);
    return view_expanded(plan->job, input, &shape);
}

const Tensor *onnx_tile(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    const Shape repeats = node_list(plan, node_input(plan, 1));
    if (repeats.rank != input->shape.rank)
        job_refuse(plan->job, "It repeats %d axes, of %d.", repeats.rank, input->shape.rank);
    return view_tiled(plan->job, input, &repeats);
}

static int block_size(const Plan *plan)
{
    const int64_t size = node_whole(plan, "blocksize", 0);
    if (size < 1 || size > ONNX_MAX_BLOCK)
        job_refuse(plan->job, "Its blocksize is %" PRId64 ", and the limits are 1 and %d.", size, ONNX_MAX_BLOCK);
    return (int)size;
}

static const Tensor *shuffled(Plan *plan, Piece *map, const Shape *blocks, const int *order, const Shape *shape)
{
    const Tensor *tensor = tensor_reshaped(plan->job, view_of(plan->job, map, 4, CHANNELS_FIRST), blocks);
    tensor = tensor_reshaped(plan->job, view_transposed(plan->job, tensor, order), shape);
    return view_of(plan->job, view_piece(&plan->pieces, tensor, CHANNELS_FIRST), 4, CHANNELS_FIRST);
}

const Tensor *onnx_depth_to_space(Plan *plan)
{
    Piece *map = node_map(plan);
    const int block = block_size(plan), channels = map->shape.channels / (block * block);
    const int width = map->shape.width, height = map->shape.height;
    if (map->shape.channels % (block * block))
        job_refuse(plan->job, "%d channels do not divide into blocks of %dx%d.", map->shape.channels, block, block);
    const Shape shape = {4, {1, channels, height * block, width * block}};
    if (node_choice(plan, "mode", (const char *const[]){"DCR", "CRD", NULL}))
        return shuffled(plan, map, &(Shape){5, {channels, block, block, height, width}}, (int[]){0, 3, 1, 4, 2},
                        &shape);
    return shuffled(plan, map, &(Shape){5, {block, block, channels, height, width}}, (int[]){2, 3, 0, 4, 1}, &shape);
}

const Tensor *onnx_space_to_depth(Plan *plan)
{
    Piece *map = node_map(plan);
    const int block = block_size(plan), channels = map->shape.channels;
    const int width = map->shape.width / block, height = map->shape.height / block;
    if (map->shape.width % block || map->shape.height % block)
        job_refuse(plan->job, "%dx%d does not divide into blocks of %dx%d.", map->shape.width, map->shape.height, block,
                   block);
    return shuffled(plan, map, &(Shape){5, {channels, height, block, width, block}}, (int[]){2, 4, 0, 1, 3},
                    &(Shape){4, {1, channels * block * block, height, width}});
}
