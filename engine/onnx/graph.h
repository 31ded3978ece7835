/* A model's nodes, checked and in order. Each name has become the index of a value. */
#pragma once

#include "tensor.h"

typedef struct NodeAttribute {
    const char *name, *text;
    const Tensor *numbers; /* NULL if it has none */
} NodeAttribute;

typedef struct GraphNode {
    const char *name, *type, *domain;
    int place; /* in the file */
    const struct NodeOperator *operation;
    int *inputs, *outputs; /* -1 for one that is left out */
    int input_count, output_count;
    NodeAttribute *attributes;
    int attribute_count;
} GraphNode;

typedef struct GraphValue {
    const char *name;
    const Tensor *constant; /* if it is the same at every picture size */
    bool is_needed;
} GraphValue;

typedef struct OnnxGraph {
    GraphNode *nodes;
    int node_count;
    GraphValue *values;
    int value_count;
    int input, output;
    MapShape declared; /* a side that the file leaves open is 0 */
    bool channels_last;
} OnnxGraph;

/* graph_message.c: `path` is where data files are looked for. Nothing points into `bytes` afterwards. */
void graph_parse(Job *job, OnnxGraph *graph, const uint8_t *bytes, size_t size, const char *path);

/* graph_order.c: sorts the nodes, refuses a cycle, and drops those that the output does not need. */
void graph_order(Job *job, OnnxGraph *graph);

/* operators/table.c: finds each node's operator, and refuses a use of it that cuvf cannot run. */
void graph_check_operators(Job *job, OnnxGraph *graph);

/* plan.c: replaces the nodes that do not depend on the picture or its size with their results. */
void graph_fold_constants(Job *job, OnnxGraph *graph);

/* plan.c: the caller frees the network, also after a refusal. */
void graph_plan(Job *job, const OnnxGraph *graph, int width, int height, Network *network);

/* Names the node in refusals from now on; NULL ends that. */
static inline void graph_blame(Job *job, const GraphNode *node)
{
    job->node_type = node ? node->type : NULL;
    job->node_name = node ? node->name : NULL;
}
