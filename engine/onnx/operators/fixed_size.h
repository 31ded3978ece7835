/* An export at a fixed size has that size in its constants. These work out what a number meant there, and return what
 * means the same at the real size. A number that the graph itself has changed with the size is left alone. */
#pragma once

#include "engine/onnx/plan.h"

/* The node's input at the declared size, or else at the real one. */
const Tensor *fixed_size_input(const Plan *plan, int index);

/* For Reshape: each axis keeps its part of the map. */
void fixed_size_reshape(const Plan *plan, Shape *target);

/* For a shape that is to match input `index`, such as Expand's or a constant's. */
void fixed_size_match(const Plan *plan, int index, Shape *shape);

/* For Resize's `sizes`, which has one for each of `axes`. */
void fixed_size_resize(const Plan *plan, const Shape *axes, Shape *sizes);

/* For element `index` of Slice's `ends`: a crop keeps its margin. */
int64_t fixed_size_slice_end(const Plan *plan, int index, int axis, int64_t end);
