#include "tensor.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>

#define MAX_ELEMENTS (INT64_C(1) << ONNX_MAX_ELEMENTS_LOG2)

bool shape_is_possible(const Shape *shape)
{
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] < 0 || __builtin_mul_overflow(count, FFMAX(shape->dims[axis], 1), &count))
            return false;
    }
    return count <= MAX_ELEMENTS;
}

int64_t shape_count(Job *job, const Shape *shape)
{
    if (!shape_is_possible(shape))
        job_refuse(job, "The shape %s is negative, or past the limit of 2^%d elements.", shape_as_text(shape).text,
                   ONNX_MAX_ELEMENTS_LOG2);
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->dims[axis];
    return count;
}

bool shape_equal(const Shape *a, const Shape *b)
{
    return a->rank == b->rank && !memcmp(a->dims, b->dims, a->rank * sizeof(*a->dims));
}

void shape_insert(Job *job, Shape *shape, int axis, int64_t size)
{
    if (shape->rank == ONNX_MAX_RANK)
        job_refuse(job, "A tensor has more axes than the limit of %d.", ONNX_MAX_RANK);
    for (int i = shape->rank++; i > axis; i--)
        shape->dims[i] = shape->dims[i - 1];
    shape->dims[axis] = size;
}

Shape shape_with_rank(const Shape *shape, int rank)
{
    Shape result = {rank};
    for (int axis = 0, from = shape->rank - rank; axis < rank; axis++, from++)
        result.dims[axis] = from < 0 ? 1 : shape->dims[from];
    return result;
}

Shape shape_broadcast(Job *job, const Shape *a, const Shape *b)
{
    Shape result = shape_with_rank(a, FFMAX(a->rank, b->rank));
    const Shape other = shape_with_rank(b, result.rank);
    for (int axis = 0; axis < result.rank; axis++) {
        if (result.dims[axis] == 1)
            result.dims[axis] = other.dims[axis];
        else if (other.dims[axis] != 1 && other.dims[axis] != result.dims[axis])
            job_refuse(job, "The shapes %s and %s do not fit together.", shape_as_text(a).text, shape_as_text(b).text);
    }
    shape_count(job, &result);
    return result;
}

ShapeText shape_as_text(const Shape *shape)
{
    ShapeText result = {"["};
    for (int axis = 0; axis < shape->rank; axis++)
        av_strlcatf(result.text, sizeof(result.text), "%s%" PRId64, axis ? ", " : "", shape->dims[axis]);
    av_strlcat(result.text, "]", sizeof(result.text));
    return result;
}

bool element_is_real(int type)
{
    return type == ELEMENT_FLOAT || type == ELEMENT_HALF || type == ELEMENT_DOUBLE;
}

double element_round(ElementType type, double value)
{
    if (element_is_real(type))
        return type == ELEMENT_DOUBLE ? value : (float)value;
    return type == ELEMENT_BOOL ? value != 0 : trunc(value);
}

Tensor *tensor_new(Job *job, ElementType type, const Shape *shape)
{
    Tensor *tensor = job_allocate(job, 1, sizeof(*tensor));
    *tensor = (Tensor){*shape, type, job_allocate(job, shape_count(job, shape), sizeof(double))};
    return tensor;
}

Tensor *tensor_uniform(Job *job, ElementType type, const Shape *shape, double value)
{
    shape_count(job, shape);
    Tensor *tensor = tensor_new(job, type, &(Shape){0});
    tensor->shape = *shape;
    tensor->is_uniform = true;
    tensor->values[0] = value;
    return tensor;
}

Tensor *tensor_reshaped(Job *job, const Tensor *tensor, const Shape *shape)
{
    if (shape_count(job, shape) != shape_count(job, &tensor->shape))
        job_refuse(job, "The shape %s cannot become %s.", shape_as_text(&tensor->shape).text,
                   shape_as_text(shape).text);
    Tensor *result = job_allocate(job, 1, sizeof(*result));
    *result = *tensor;
    result->shape = *shape;
    return result;
}

int64_t whole_number(double value)
{
    const double most = 2.0 * MAX_ELEMENTS;
    return isnan(value) ? 0 : (int64_t)fmin(fmax(value, -most), most);
}

static void find_strides(const Shape *shape, int64_t *strides)
{
    int64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= shape->dims[axis];
    }
}

static const Tensor *gathered(Job *job, const Tensor *tensor, const Shape *shape, const int64_t *strides,
                              const Selection *selections, double fill)
{
    Tensor *result = tensor_new(job, tensor->type, shape);
    const int64_t count = shape_count(job, shape);
    job_spend(job, (double)count * shape->rank);
    int64_t position[ONNX_MAX_RANK] = {0};
    for (int64_t i = 0; i < count; i++) {
        int64_t from = 0;
        for (int axis = 0; axis < shape->rank && from >= 0; axis++) {
            const int64_t *places = selections ? selections[axis].places : NULL;
            const int64_t place = places ? places[position[axis]] : position[axis];
            from = place < 0 ? -1 : from + place * strides[axis];
        }
        result->values[i] = from < 0 ? fill : tensor_at(tensor, from);
        for (int axis = shape->rank - 1; axis >= 0 && ++position[axis] == shape->dims[axis]; axis--)
            position[axis] = 0;
    }
    return result;
}

const Tensor *tensor_selected(Job *job, const Tensor *tensor, const Selection selections[ONNX_MAX_RANK], double fill)
{
    int64_t strides[ONNX_MAX_RANK] = {0};
    find_strides(&tensor->shape, strides);
    Shape shape = tensor->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (selections[axis].places)
            shape.dims[axis] = selections[axis].count;
    }
    return gathered(job, tensor, &shape, strides, selections, fill);
}

const Tensor *tensor_transposed(Job *job, const Tensor *tensor, const int *order)
{
    int64_t before[ONNX_MAX_RANK] = {0}, strides[ONNX_MAX_RANK] = {0};
    find_strides(&tensor->shape, before);
    Shape shape = tensor->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.dims[axis] = tensor->shape.dims[order[axis]];
        strides[axis] = before[order[axis]];
    }
    return gathered(job, tensor, &shape, strides, NULL, 0);
}

const Tensor *tensor_expanded(Job *job, const Tensor *tensor, const Shape *shape)
{
    if (shape_equal(&tensor->shape, shape))
        return tensor;
    if (tensor->is_uniform || shape_count(job, &tensor->shape) == 1)
        return tensor_uniform(job, tensor->type, shape, tensor->values[0]);
    const Shape before = shape_with_rank(&tensor->shape, shape->rank);
    int64_t strides[ONNX_MAX_RANK] = {0};
    find_strides(&before, strides);
    for (int axis = 0; axis < shape->rank; axis++)
        strides[axis] *= before.dims[axis] != 1;
    return gathered(job, tensor, shape, strides, NULL, 0);
}
