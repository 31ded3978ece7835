#include "plan.h"

#include "lower/lower.h"
#include "operators/operators.h"

static Plan new_plan(Job *job, const OnnxGraph *graph)
{
    Plan plan = {job, graph, job_allocate(job, graph->value_count, sizeof(const Tensor *)), {job}};
    for (int i = 0; i < graph->value_count; i++)
        plan.values[i] = graph->values[i].constant;
    return plan;
}

static void run_node(Plan *plan, const GraphNode *node)
{
    plan->node = node;
    graph_blame(plan->job, node);
    for (int i = 0; i < node->input_count; i++) {
        const bool takes_sequence = !i && node->operation->run == onnx_sequence_at;
        if (node_input(plan, i) && !node_input(plan, i)->parts == takes_sequence)
            job_refuse(plan->job, "Its input %d %s a sequence.", i + 1, takes_sequence ? "must be" : "cannot be");
    }
    const Tensor *result = node->operation->run(plan);
    if (node->outputs[0] >= 0)
        plan->values[node->outputs[0]] = result;
    graph_blame(plan->job, NULL);
}

void graph_fold_constants(Job *job, OnnxGraph *graph)
{
    Plan plan = new_plan(job, graph);
    int kept = 0;
    for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        bool is_constant = true;
        for (int i = 0; i < node->input_count; i++)
            is_constant &= node->inputs[i] < 0 || plan.values[node->inputs[i]];
        if (is_constant)
            run_node(&plan, node);
        else
            graph->nodes[kept++] = *node;
    }
    graph->node_count = kept;
    for (int i = 0; i < graph->value_count; i++)
        graph->values[i].constant = plan.values[i];
}

static Plan run_graph(Job *job, const OnnxGraph *graph, int width, int height, const Plan *declared)
{
    Plan plan = new_plan(job, graph);
    plan.declared = declared;
    Piece *picture = piece_picture(&plan.pieces, piece_shape(job, graph->declared.channels, width, height));
    plan.values[graph->input] = view_of(job, picture, 4, graph->channels_last ? CHANNELS_LAST : CHANNELS_FIRST);
    for (int i = 0; i < graph->node_count; i++)
        run_node(&plan, &graph->nodes[i]);
    return plan;
}

static Piece *find_result(Plan *plan)
{
    const Tensor *output = plan->values[plan->graph->output];
    const MapShape *picture = &plan->pieces.first->shape;
    if (!output->view || output->shape.rank != 4)
        job_refuse(plan->job, "The model's output has the shape %s, which is not a picture's.",
                   shape_as_text(&output->shape).text);
    Piece *result = view_try_piece(&plan->pieces, output, plan->graph->channels_last ? CHANNELS_LAST : CHANNELS_FIRST);
    if (!result)
        result = view_piece(&plan->pieces, output, view_axes(&plan->pieces, output));
    const MapShape *shape = &result->shape;
    if (shape->channels != picture->channels)
        job_refuse(plan->job, "The model's output must have as many channels as its input, %d, but has %d.",
                   picture->channels, shape->channels);
    const int scale = shape->width / picture->width;
    if (scale > ONNX_MAX_SCALE || shape->width != scale * picture->width || shape->height != scale * picture->height)
        job_refuse(plan->job,
                   "The model's output is %dx%d for an input of %dx%d, which is not a whole scale from 1 to %d.%s",
                   shape->width, shape->height, picture->width, picture->height, ONNX_MAX_SCALE,
                   scale < ONNX_MAX_SCALE ? " Pad its convolutions, so that they keep the size." : "");
    return result;
}

void graph_plan(Job *job, const OnnxGraph *graph, int width, int height, Network *network)
{
    const int declared_width = graph->declared.width ? graph->declared.width : width;
    const int declared_height = graph->declared.height ? graph->declared.height : height;
    const bool differs = declared_width != width || declared_height != height;
    const Plan declared = differs ? run_graph(job, graph, declared_width, declared_height, NULL) : (Plan){0};
    Plan plan = run_graph(job, graph, width, height, differs ? &declared : NULL);
    pieces_lower(&plan.pieces, find_result(&plan), network);
}
