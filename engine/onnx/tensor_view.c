#include "tensor_view.h"

#include <string.h>

#include <libavutil/mathematics.h>

typedef enum Direction { ALONG_CHANNELS, ALONG_Y, ALONG_X, ALONG_NOTHING } Direction;

/* One of the nested loops that go through the map in the order of the tensor's elements. */
typedef struct Loop {
    Direction direction;
    int64_t count, stride;
} Loop;

/* The outermost comes first. None has a count below 2, which bounds their number. */
typedef struct Loops {
    Loop loops[ONNX_MAX_ELEMENTS_LOG2];
    int count;
} Loops;

typedef struct TensorView {
    Piece *piece;
    Loops loops;
    /* The last answer of view_try_piece(). Tensors of several shapes share a view. */
    Piece *found;
    Shape found_shape;
    MapAxes found_axes;
} TensorView;

/* The loops of axis a are those from first[a] to before first[a + 1]. */
typedef struct AxisLoops {
    Loop loops[ONNX_MAX_ELEMENTS_LOG2];
    int first[ONNX_MAX_RANK + 1];
} AxisLoops;

typedef struct Place {
    int64_t along[ALONG_NOTHING + 1];
} Place;

static void add_loop(Loops *loops, Loop loop)
{
    if (loop.count == 1)
        return;
    Loop *outer = loops->count ? &loops->loops[loops->count - 1] : NULL;
    if (outer && outer->direction == loop.direction && outer->stride == loop.count * loop.stride)
        *outer = (Loop){loop.direction, outer->count * loop.count, loop.stride};
    else
        loops->loops[loops->count++] = loop;
}

static void add_axis(Loops *loops, const AxisLoops *axes, int axis)
{
    for (int i = axes->first[axis]; i < axes->first[axis + 1]; i++)
        add_loop(loops, axes->loops[i]);
}

__attribute__((noreturn)) static void refuse_mixing(Job *job, const Tensor *tensor)
{
    job_refuse(job, "The shape %s mixes up the picture's rows, columns and channels in a way that is no pixel shuffle.",
               shape_as_text(&tensor->shape).text);
}

static AxisLoops split_by_axis(Job *job, const Tensor *tensor)
{
    AxisLoops result = {0};
    Loops rest = tensor->view->loops;
    Loop *next = rest.loops;
    int count = 0;
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        for (int64_t left = tensor->shape.dims[axis]; left > 1;) {
            const int64_t taken = left < next->count ? left : next->count;
            if (!taken || left % taken || next->count % taken)
                refuse_mixing(job, tensor);
            next->count /= taken;
            result.loops[count++] = (Loop){next->direction, taken, next->stride * next->count};
            left /= taken;
            next += next->count == 1;
        }
        result.first[axis + 1] = count;
    }
    return result;
}

static Tensor *new_view(Job *job, Piece *piece, const Shape *shape)
{
    if (!shape_count(job, shape))
        job_refuse(job, "The shape %s is empty.", shape_as_text(shape).text);
    Tensor *tensor = job_allocate(job, 1, sizeof(*tensor));
    *tensor = (Tensor){*shape, ELEMENT_FLOAT, .view = job_allocate(job, 1, sizeof(TensorView))};
    tensor->view->piece = piece;
    return tensor;
}

static void remember(const Tensor *tensor, MapAxes axes, Piece *piece)
{
    tensor->view->found = piece;
    tensor->view->found_shape = tensor->shape;
    tensor->view->found_axes = axes;
}

static bool is_remembered(const Tensor *tensor)
{
    return tensor->view->found && shape_equal(&tensor->view->found_shape, &tensor->shape);
}

const Tensor *view_of(Job *job, Piece *piece, int rank, MapAxes axes)
{
    Shape shape = shape_with_rank(&(Shape){0}, rank);
    shape.dims[axes.channel] = piece->shape.channels;
    shape.dims[axes.y] = piece->shape.height;
    shape.dims[axes.x] = piece->shape.width;
    Tensor *tensor = new_view(job, piece, &shape);
    for (int axis = 0; axis < rank; axis++) {
        const Direction direction = axis == axes.y ? ALONG_Y : axis == axes.x ? ALONG_X : ALONG_CHANNELS;
        add_loop(&tensor->view->loops, (Loop){direction, shape.dims[axis], 1});
    }
    remember(tensor, axes, piece);
    return tensor;
}

static void advance(Place *place, const AxisLoops *axes, int axis, int64_t index)
{
    for (int i = axes->first[axis + 1] - 1; i >= axes->first[axis]; i--) {
        const Loop *loop = &axes->loops[i];
        place->along[loop->direction] += index % loop->count * loop->stride;
        index /= loop->count;
    }
}

/* Whether `up` positions further along the axis are always `down` further in the map. */
static bool is_periodic(const AxisLoops *loops, int axis, int size, Direction direction, int up, int down)
{
    for (int i = up; i < size; i++) {
        Place here = {0}, before = {0};
        advance(&here, loops, axis, i);
        advance(&before, loops, axis, i - up);
        before.along[direction] += down;
        if (memcmp(&here, &before, sizeof(here)) != 0)
            return false;
    }
    return true;
}

static Piece *as_rearrangement(Pieces *pieces, const Tensor *tensor, MapAxes axes)
{
    Job *job = pieces->job;
    Piece *input = tensor->view->piece;
    const int64_t *dims = tensor->shape.dims, common = av_gcd(dims[axes.y], input->shape.height);
    if (dims[axes.y] / common > ONNX_MAX_BLOCK || input->shape.height / common > ONNX_MAX_BLOCK)
        return NULL;
    const int up = (int)(dims[axes.y] / common), down = (int)(input->shape.height / common);
    if (dims[axes.x] * down != (int64_t)input->shape.width * up ||
        shape_count(job, &tensor->shape) != dims[axes.channel] * dims[axes.y] * dims[axes.x])
        return NULL;
    const MapShape shape = piece_shape(job, dims[axes.channel], dims[axes.x], dims[axes.y]);
    const AxisLoops loops = split_by_axis(job, tensor);
    job_spend(job, 16.0 * (shape.width + shape.height + up * up * shape.channels));
    if (!is_periodic(&loops, axes.y, shape.height, ALONG_Y, up, down) ||
        !is_periodic(&loops, axes.x, shape.width, ALONG_X, up, down))
        return NULL;
    Pick *picks = job_allocate(job, up * up * shape.channels, sizeof(*picks));
    for (int i = 0; i < up * up * shape.channels; i++) {
        Place place = {0};
        advance(&place, &loops, axes.channel, i % shape.channels);
        advance(&place, &loops, axes.x, i / shape.channels % up);
        advance(&place, &loops, axes.y, i / shape.channels / up);
        if (place.along[ALONG_X] >= down || place.along[ALONG_Y] >= down)
            return NULL;
        picks[i] = (Pick){0, (int16_t)place.along[ALONG_CHANNELS], (int16_t)place.along[ALONG_X],
                          (int16_t)place.along[ALONG_Y]};
    }
    return piece_rearrangement(pieces, &input, 1, shape, (Rearrangement){up, down, picks});
}

Piece *view_try_piece(Pieces *pieces, const Tensor *tensor, MapAxes axes)
{
    if (is_remembered(tensor) && !memcmp(&tensor->view->found_axes, &axes, sizeof(axes)))
        return tensor->view->found;
    Piece *piece = as_rearrangement(pieces, tensor, axes);
    if (piece)
        remember(tensor, axes, piece);
    return piece;
}

Piece *view_piece(Pieces *pieces, const Tensor *tensor, MapAxes axes)
{
    Piece *piece = view_try_piece(pieces, tensor, axes);
    if (!piece)
        refuse_mixing(pieces->job, tensor);
    return piece;
}

MapAxes view_axes(Pieces *pieces, const Tensor *tensor)
{
    if (is_remembered(tensor))
        return tensor->view->found_axes;
    /* Channels just before the rows, or after the columns, or else further ahead. */
    const int rank = tensor->shape.rank;
    for (int i = 0; rank >= 3 && i < rank - 1; i++) {
        const MapAxes axes = i == 1 ? (MapAxes){rank - 1, rank - 3, rank - 2}
                                    : (MapAxes){rank - 3 - (i ? i - 1 : 0), rank - 2, rank - 1};
        if (view_try_piece(pieces, tensor, axes))
            return axes;
    }
    refuse_mixing(pieces->job, tensor);
}

const Tensor *view_transposed(Job *job, const Tensor *tensor, const int *order)
{
    if (!tensor->view)
        return tensor_transposed(job, tensor, order);
    const AxisLoops loops = split_by_axis(job, tensor);
    Tensor *result = new_view(job, tensor->view->piece, &tensor->shape);
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        result->shape.dims[axis] = tensor->shape.dims[order[axis]];
        add_axis(&result->view->loops, &loops, order[axis]);
    }
    return result;
}

/* Each size of `shape` is a multiple of the tensor's. */
static const Tensor *repeated(Job *job, const Tensor *tensor, const Shape *shape)
{
    const AxisLoops loops = split_by_axis(job, tensor);
    Tensor *result = new_view(job, tensor->view->piece, shape);
    for (int axis = 0; axis < shape->rank; axis++) {
        add_loop(&result->view->loops, (Loop){ALONG_NOTHING, shape->dims[axis] / tensor->shape.dims[axis]});
        add_axis(&result->view->loops, &loops, axis);
    }
    return result;
}

const Tensor *view_expanded(Job *job, const Tensor *tensor, const Shape *shape)
{
    if (!tensor->view)
        return tensor_expanded(job, tensor, shape);
    if (shape_equal(&tensor->shape, shape))
        return tensor;
    const Shape before = shape_with_rank(&tensor->shape, shape->rank);
    return repeated(job, tensor_reshaped(job, tensor, &before), shape);
}

const Tensor *view_tiled(Job *job, const Tensor *tensor, const Shape *repeats)
{
    Shape shape = tensor->shape;
    Selection selections[ONNX_MAX_RANK] = {0};
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.dims[axis] = shape_count(job, &(Shape){2, {shape.dims[axis], repeats->dims[axis]}});
        if (tensor->view)
            continue;
        selections[axis] = (Selection){shape.dims[axis], job_allocate(job, shape.dims[axis], sizeof(int64_t))};
        for (int64_t i = 0; i < shape.dims[axis]; i++)
            selections[axis].places[i] = i % tensor->shape.dims[axis];
    }
    return tensor->view ? repeated(job, tensor, &shape) : tensor_selected(job, tensor, selections, 0);
}

int64_t view_size_for(Job *job, const Tensor *tensor, int axis, const Tensor *other)
{
    const AxisLoops loops = split_by_axis(job, tensor);
    const MapShape *before = &tensor->view->piece->shape, *after = &other->view->piece->shape;
    Shape counts = {2, {1, 1}};
    for (int i = loops.first[axis]; i < loops.first[axis + 1]; i++) {
        const Loop *loop = &loops.loops[i];
        const int old_side = loop->direction == ALONG_Y ? before->height : before->width;
        const int side = loop->direction == ALONG_Y ? after->height : after->width;
        /* The outermost loop over a side takes up the change. */
        const bool grows =
            (loop->direction == ALONG_Y || loop->direction == ALONG_X) && loop->count * loop->stride == old_side;
        if (grows && side % loop->stride)
            return -1;
        counts.dims[1] = grows ? side / loop->stride : loop->count;
        counts.dims[0] = shape_count(job, &counts);
    }
    return counts.dims[0];
}
