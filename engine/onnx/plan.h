/* Goes through a graph at one picture size. Constants are worked out, and what comes from the picture becomes pieces.
 */
#pragma once

#include "graph.h"
#include "tensor_view.h"

typedef struct Plan {
    Job *job;
    const OnnxGraph *graph;
    const Tensor **values;
    Pieces pieces;
    const GraphNode *node;
    const struct Plan *declared; /* at the size that the model was exported for, if that is another */
} Plan;

/* node.c: the current node's inputs and attributes. Each refuses what is malformed. */

/* NULL if it is left out. */
const Tensor *node_input(const Plan *plan, int index);

/* NULL if the node lacks it. */
const Tensor *node_numbers(const Plan *plan, const char *name);

double node_real(const Plan *plan, const char *name, double otherwise);
int64_t node_whole(const Plan *plan, const char *name, int64_t otherwise);
/* The index among `choices`, which end with NULL. The first is the default. */
int node_choice(const Plan *plan, const char *name, const char *const *choices);

/* The one element of a constant. */
double node_scalar(const Plan *plan, const Tensor *tensor, double otherwise);

/* A short list of whole numbers. It is empty for NULL. */
Shape node_list(const Plan *plan, const Tensor *tensor);

/* An axis may count from the end. The list has no axis twice, and has all of them for NULL. */
int node_axis(const Plan *plan, int64_t axis, int rank);
Shape node_axes(const Plan *plan, const Tensor *tensor, int rank);

/* An input in later opsets, and an attribute in earlier ones. */
const Tensor *node_input_or_numbers(const Plan *plan, int index, const char *name);

/* The first input, as a map with its channels first. */
Piece *node_map(Plan *plan);

/* One value of a constant for each channel of a tensor of that shape. */
float *node_per_channel(const Plan *plan, const Tensor *constant, const Shape *shape, MapAxes axes);
