#include "graph.h"

typedef enum Visit { UNSEEN, OPEN, PLACED } Visit;

typedef struct Progress {
    Visit visit;
    int next_input;
} Progress;

/* For each value, the node that makes it, or -1. */
static int *find_makers(Job *job, const OnnxGraph *graph)
{
    int *makers = job_allocate(job, graph->value_count, sizeof(*makers));
    for (int i = 0; i < graph->value_count; i++)
        makers[i] = -1;
    for (int i = 0; i < graph->node_count; i++) {
        for (int k = 0; k < graph->nodes[i].output_count; k++) {
            if (graph->nodes[i].outputs[k] >= 0)
                makers[graph->nodes[i].outputs[k]] = i;
        }
    }
    return makers;
}

/* Depth first, which leaves a sorted graph as it is. */
static void sort(Job *job, OnnxGraph *graph)
{
    const int *makers = find_makers(job, graph);
    Progress *progress = job_allocate(job, graph->node_count, sizeof(*progress));
    int *stack = job_allocate(job, graph->node_count, sizeof(*stack));
    GraphNode *sorted = job_allocate(job, graph->node_count, sizeof(*sorted));
    for (int first = 0, placed = 0; first < graph->node_count; first++) {
        stack[0] = first;
        for (int depth = progress[first].visit == UNSEEN; depth;) {
            const GraphNode *node = &graph->nodes[stack[depth - 1]];
            Progress *here = &progress[stack[depth - 1]];
            here->visit = here->next_input < node->input_count ? OPEN : PLACED;
            if (here->visit == PLACED) {
                sorted[placed++] = *node;
                depth--;
                continue;
            }
            const int input = node->inputs[here->next_input++], maker = input < 0 ? -1 : makers[input];
            if (maker >= 0 && progress[maker].visit == OPEN) {
                graph_blame(job, node);
                job_refuse(job, "It depends on its own output: the graph has a cycle.");
            }
            if (maker >= 0 && progress[maker].visit == UNSEEN)
                stack[depth++] = maker;
        }
    }
    graph->nodes = sorted;
}

static void drop_unneeded(OnnxGraph *graph)
{
    graph->values[graph->output].is_needed = true;
    int first = graph->node_count;
    for (int i = graph->node_count - 1; i >= 0; i--) {
        const GraphNode node = graph->nodes[i];
        bool is_needed = false;
        for (int k = 0; k < node.output_count; k++)
            is_needed |= node.outputs[k] >= 0 && graph->values[node.outputs[k]].is_needed;
        if (!is_needed)
            continue;
        for (int k = 0; k < node.input_count; k++) {
            if (node.inputs[k] >= 0)
                graph->values[node.inputs[k]].is_needed = true;
        }
        graph->nodes[--first] = node;
    }
    graph->nodes += first;
    graph->node_count -= first;
}

void graph_order(Job *job, OnnxGraph *graph)
{
    sort(job, graph);
    drop_unneeded(graph);
}
