/* Operators that choose positions along each axis. */
#include <inttypes.h>

#include <libavutil/common.h>

#include "fixed_size.h"
#include "operators.h"

static Selection new_selection(const Plan *plan, int64_t count)
{
    return (Selection){count, job_allocate(plan->job, count, sizeof(int64_t))};
}

static bool keeps_all(const Selection *selection, int64_t size)
{
    for (int64_t i = 0; selection->places && i < selection->count; i++) {
        if (selection->places[i] != i)
            return false;
    }
    return !selection->places || selection->count == size;
}

static Piece *select_channels(Plan *plan, Piece *piece, const Selection *selection, double fill)
{
    const MapShape shape = piece_shape(plan->job, selection->count, piece->shape.width, piece->shape.height);
    Pick *picks = job_allocate(plan->job, shape.channels, sizeof(*picks));
    float *fills = job_allocate(plan->job, shape.channels, sizeof(*fills));
    for (int c = 0; c < shape.channels; c++) {
        const int64_t place = selection->places[c];
        picks[c] = place < 0 ? (Pick){-1} : (Pick){0, (int16_t)place};
        fills[c] = place < 0 ? (float)fill : 0;
    }
    piece = piece_rearrangement(&plan->pieces, &piece, 1, shape, (Rearrangement){1, 1, picks});
    return fill != 0 ? piece_step(&plan->pieces, piece, STEP_ADD, fills, NULL) : piece;
}

static Taps as_taps(Job *job, const Selection *selection, int positions)
{
    const Taps taps = piece_taps(job, positions, 1);
    for (int i = 0; i < positions; i++)
        taps.places[i] = selection->places ? (int32_t)selection->places[i] : i;
    return taps;
}

static Piece *select_pixels(Plan *plan, Piece *piece, const Selection *x, const Selection *y, double fill)
{
    const MapShape shape = piece_shape(plan->job, piece->shape.channels, x->places ? x->count : piece->shape.width,
                                       y->places ? y->count : piece->shape.height);
    const Sampling sampling = {as_taps(plan->job, x, shape.width), as_taps(plan->job, y, shape.height),
                               .fill = (float)fill};
    return piece_sampling(&plan->pieces, piece, shape, sampling);
}

const Tensor *onnx_select(Plan *plan, const Tensor *tensor, const Selection selections[ONNX_MAX_RANK], double fill)
{
    if (!tensor->view)
        return tensor_selected(plan->job, tensor, selections, fill);
    bool changes[ONNX_MAX_RANK] = {0}, changes_any = false;
    for (int axis = 0; axis < tensor->shape.rank; axis++)
        changes_any |= changes[axis] = !keeps_all(&selections[axis], tensor->shape.dims[axis]);
    if (!changes_any)
        return tensor;
    const MapAxes axes = view_axes(&plan->pieces, tensor);
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        if (changes[axis] && axis != axes.channel && axis != axes.y && axis != axes.x)
            job_refuse(plan->job, "It changes the size of the batch, which must stay 1.");
    }
    Piece *piece = view_piece(&plan->pieces, tensor, axes);
    if (changes[axes.channel])
        piece = select_channels(plan, piece, &selections[axes.channel], fill);
    if (changes[axes.x] || changes[axes.y])
        piece = select_pixels(plan, piece, &selections[axes.x], &selections[axes.y], fill);
    return view_of(plan->job, piece, tensor->shape.rank, axes);
}

static Selection stepping(const Plan *plan, int64_t start, int64_t end, int64_t step)
{
    const int64_t span = step > 0 ? end - start : start - end;
    const Selection selection = new_selection(plan, span > 0 ? (span - 1) / FFABS(step) + 1 : 0);
    for (int64_t i = 0; i < selection.count; i++)
        selection.places[i] = start + i * step;
    return selection;
}

static int64_t clamped_place(int64_t place, int64_t size, int64_t least, int64_t most)
{
    return FFMIN(FFMAX(place < 0 ? place + size : place, least), most);
}

const Tensor *onnx_slice(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    const Shape starts = node_list(plan, node_input(plan, 1)), ends = node_list(plan, node_input(plan, 2));
    const Shape axes = node_axes(plan, node_input(plan, 3), input->shape.rank);
    const Shape steps = node_list(plan, node_input(plan, 4));
    if (ends.rank != starts.rank || (node_input(plan, 3) ? axes.rank != starts.rank : axes.rank < starts.rank) ||
        (steps.rank && steps.rank != starts.rank))
        job_refuse(plan->job, "Its starts, ends, axes and steps differ in number.");
    Selection selections[ONNX_MAX_RANK] = {0};
    for (int i = 0; i < starts.rank; i++) {
        const int axis = (int)axes.dims[i];
        const int64_t size = input->shape.dims[axis], step = steps.rank ? steps.dims[i] : 1;
        if (!step)
            job_refuse(plan->job, "Its step is zero.");
        const int64_t end = step > 0 ? fixed_size_slice_end(plan, i, axis, ends.dims[i]) : ends.dims[i];
        const int backwards = step < 0;
        selections[axis] = stepping(plan, clamped_place(starts.dims[i], size, 0, size - backwards),
                                    clamped_place(end, size, -backwards, size - backwards), step);
    }
    return onnx_select(plan, input, selections, 0);
}

/* The first input in `count` parts: of these `sizes`, or else of the size `even` while it lasts. */
static const Tensor **split_input(Plan *plan, int axis, int64_t count, const Tensor *sizes, int64_t even)
{
    const Tensor *input = node_input(plan, 0), **parts = job_allocate(plan->job, count, sizeof(const Tensor *));
    const int64_t size = input->shape.dims[axis];
    for (int64_t i = 0, start = 0, end; i < count; i++, start = end) {
        end = start + (sizes ? tensor_whole_at(sizes, i) : FFMIN(even, size - start));
        if (end < start || end > size || (i == count - 1 && end != size))
            job_refuse(plan->job, "Its parts do not add up to %" PRId64 ".", size);
        Selection selections[ONNX_MAX_RANK] = {0};
        selections[axis] = stepping(plan, start, end, 1);
        parts[i] = onnx_select(plan, input, selections, 0);
    }
    return parts;
}

const Tensor *onnx_split(Plan *plan)
{
    const Shape *shape = &node_input(plan, 0)->shape;
    const Tensor *sizes = node_input_or_numbers(plan, 1, "split");
    const int axis = node_axis(plan, node_whole(plan, "axis", 0), shape->rank), count = plan->node->output_count;
    if (sizes && shape_count(plan->job, &sizes->shape) != count)
        job_refuse(plan->job, "Its sizes and outputs differ in number.");
    const Tensor **parts = split_input(plan, axis, count, sizes, (shape->dims[axis] + count - 1) / count);
    for (int i = 1; i < count; i++) {
        if (plan->node->outputs[i] >= 0)
            plan->values[plan->node->outputs[i]] = parts[i];
    }
    return parts[0];
}

const Tensor *onnx_split_to_sequence(Plan *plan)
{
    const Shape *shape = &node_input(plan, 0)->shape;
    const Tensor *sizes = node_input(plan, 1);
    const int axis = node_axis(plan, node_whole(plan, "axis", 0), shape->rank);
    const int64_t even = sizes->shape.rank ? 0 : FFMAX(tensor_whole_at(sizes, 0), 1);
    const int64_t count = even ? (shape->dims[axis] + even - 1) / even : shape_count(plan->job, &sizes->shape);
    Tensor *sequence = tensor_uniform(plan->job, ELEMENT_FLOAT, &(Shape){1, {count}}, 0);
    sequence->parts = split_input(plan, axis, count, even ? NULL : sizes, even);
    return sequence;
}

static int64_t checked_index(const Plan *plan, int64_t index, int64_t size)
{
    if (index < -size || index >= size)
        job_refuse(plan->job, "There is no index %" PRId64 " among %" PRId64 ".", index, size);
    return index < 0 ? index + size : index;
}

const Tensor *onnx_sequence_at(Plan *plan)
{
    const Tensor *sequence = node_input(plan, 0);
    const int64_t index = whole_number(node_scalar(plan, node_input(plan, 1), 0));
    return sequence->parts[checked_index(plan, index, sequence->shape.dims[0])];
}

static const Tensor *gathered_along(Plan *plan, int64_t written_axis, const Tensor *indices)
{
    const Tensor *input = node_input(plan, 0);
    const int axis = node_axis(plan, written_axis, input->shape.rank);
    const int64_t size = input->shape.dims[axis];
    Selection selections[ONNX_MAX_RANK] = {0};
    selections[axis] = new_selection(plan, shape_count(plan->job, &indices->shape));
    for (int64_t i = 0; i < selections[axis].count; i++)
        selections[axis].places[i] = checked_index(plan, tensor_whole_at(indices, i), size);
    Shape shape = {0};
    for (int i = 0; i < input->shape.rank; i++) {
        for (int k = 0; k < (i == axis ? indices->shape.rank : 1); k++)
            shape_insert(plan->job, &shape, shape.rank, i == axis ? indices->shape.dims[k] : input->shape.dims[i]);
    }
    return tensor_reshaped(plan->job, onnx_select(plan, input, selections, 0), &shape);
}

const Tensor *onnx_gather(Plan *plan)
{
    return gathered_along(plan, node_whole(plan, "axis", 0), node_input(plan, 1));
}

/* PyTorch writes x[:, [2, 1, 0]] this way. */
const Tensor *onnx_gather_nd(Plan *plan)
{
    Shape shape = node_input(plan, 1)->shape;
    if (!shape.rank || shape.dims[--shape.rank] != 1 || node_whole(plan, "batch_dims", 0))
        job_refuse(plan->job,
                   "Only indices along the first axis are supported. Run this model in PyTorch or TensorRT.");
    return gathered_along(plan, 0, tensor_reshaped(plan->job, node_input(plan, 1), &shape));
}

typedef enum PadMode { PAD_CONSTANT, PAD_REFLECT, PAD_EDGE, PAD_WRAP } PadMode;

static int64_t padded_place(PadMode mode, int64_t place, int64_t size)
{
    if (place >= 0 && place < size)
        return place;
    if (mode == PAD_CONSTANT)
        return -1;
    if (mode == PAD_EDGE || size == 1)
        return place < 0 ? 0 : size - 1;
    const int64_t period = mode == PAD_WRAP ? size : 2 * size - 2, phase = (place % period + period) % period;
    return phase < size ? phase : period - phase;
}

/* Negative amounts crop first. */
static Selection padding(const Plan *plan, PadMode mode, int64_t size, int64_t before, int64_t after)
{
    const int64_t cropped = FFMAX(-before, 0), kept = size - cropped - FFMAX(-after, 0);
    if (size + before + after < 0 || (kept < 1 && mode != PAD_CONSTANT))
        job_refuse(plan->job, "It crops more than there is.");
    const Selection selection = new_selection(plan, size + before + after);
    for (int64_t i = 0; i < selection.count; i++) {
        const int64_t place = padded_place(mode, i - FFMAX(before, 0), kept);
        selection.places[i] = place < 0 ? -1 : place + cropped;
    }
    return selection;
}

const Tensor *onnx_pad(Plan *plan)
{
    const Tensor *input = node_input(plan, 0), *pads = node_input(plan, 1), *value = node_input(plan, 2);
    const PadMode mode = node_choice(plan, "mode", (const char *const[]){"constant", "reflect", "edge", "wrap", NULL});
    const Shape axes = node_axes(plan, node_input(plan, 3), input->shape.rank);
    if (shape_count(plan->job, &pads->shape) != 2 * axes.rank)
        job_refuse(plan->job, "Its pads have the shape %s, for %d axes.", shape_as_text(&pads->shape).text, axes.rank);
    Selection selections[ONNX_MAX_RANK] = {0};
    for (int i = 0; i < axes.rank; i++) {
        const int64_t before = tensor_whole_at(pads, i), after = tensor_whole_at(pads, axes.rank + i);
        if (before || after)
            selections[axes.dims[i]] = padding(plan, mode, input->shape.dims[axes.dims[i]], before, after);
    }
    const bool has_fill = mode == PAD_CONSTANT && value && shape_count(plan->job, &value->shape);
    return onnx_select(plan, input, selections, has_fill ? node_scalar(plan, value, 0) : 0);
}
