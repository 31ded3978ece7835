/* What a node takes and gives: a constant, or a view of a map that comes from the picture. */
#pragma once

#include "job.h"

typedef struct Shape {
    int rank;
    int64_t dims[ONNX_MAX_RANK];
} Shape;

/* ONNX's numbers. */
typedef enum ElementType {
    ELEMENT_FLOAT = 1,
    ELEMENT_UINT8 = 2,
    ELEMENT_INT8 = 3,
    ELEMENT_INT32 = 6,
    ELEMENT_INT64 = 7,
    ELEMENT_BOOL = 9,
    ELEMENT_HALF = 10,
    ELEMENT_DOUBLE = 11,
} ElementType;

typedef struct Tensor {
    Shape shape;
    ElementType type;
    double *values;              /* of a constant, whatever its type */
    bool is_uniform;             /* one value stands for all, since such a constant may be as large as a map */
    struct TensorView *view;     /* NULL for a constant */
    const struct Tensor **parts; /* if it is no tensor, but a sequence of shape.dims[0] of them */
} Tensor;

/* Positions along one axis, where -1 stands for a filler. With no `places`, the axis stays as it is. */
typedef struct Selection {
    int64_t count;
    int64_t *places;
} Selection;

typedef struct ShapeText {
    char text[ONNX_MAX_RANK * 22 + 3];
} ShapeText;

/* Not negative, and within the limit. shape_count() refuses any other. */
bool shape_is_possible(const Shape *shape);
int64_t shape_count(Job *job, const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);
void shape_insert(Job *job, Shape *shape, int axis, int64_t size);
/* Adds leading axes of size 1. */
Shape shape_with_rank(const Shape *shape, int rank);
Shape shape_broadcast(Job *job, const Shape *a, const Shape *b);
ShapeText shape_as_text(const Shape *shape);

bool element_is_real(int type);
/* The nearest value that the type holds. Halves keep a float's precision. */
double element_round(ElementType type, double value);
/* Clamped, so that a few can be added up. */
int64_t whole_number(double value);

Tensor *tensor_new(Job *job, ElementType type, const Shape *shape);
Tensor *tensor_uniform(Job *job, ElementType type, const Shape *shape, double value);
Tensor *tensor_reshaped(Job *job, const Tensor *tensor, const Shape *shape);

/* The rest are for constants. */
static inline double tensor_at(const Tensor *tensor, int64_t index)
{
    return tensor->values[tensor->is_uniform ? 0 : index];
}

static inline int64_t tensor_whole_at(const Tensor *tensor, int64_t index)
{
    return whole_number(tensor_at(tensor, index));
}

/* These two store every value. */
const Tensor *tensor_selected(Job *job, const Tensor *tensor, const Selection selections[ONNX_MAX_RANK], double fill);
const Tensor *tensor_transposed(Job *job, const Tensor *tensor, const int *order);

const Tensor *tensor_expanded(Job *job, const Tensor *tensor, const Shape *shape);
