#include <limits.h>
#include <math.h>
#include <string.h>

#include <libavutil/common.h>

#include "operators.h"

#define ANY INT_MAX

#define FORMULA(name, expression)          \
    static double name(double a, double b) \
    {                                      \
        (void)b;                           \
        return expression;                 \
    }
FORMULA(sum, a + b)
FORMULA(difference, a - b)
FORMULA(product, (a * b))
FORMULA(quotient, a / b)
FORMULA(inverse, b / a)
FORMULA(leaked, a < 0 ? a * b : a)
FORMULA(sigmoid, 1 / (1 + exp(-a)))
FORMULA(hyperbolic_tangent, tanh(a))
FORMULA(rounded_down, floor(a))
FORMULA(rounded_up, ceil(a))
FORMULA(root, sqrt(a))
FORMULA(is_equal, a == b)
FORMULA(is_less, a < b)
FORMULA(is_at_most, a <= b)
FORMULA(is_greater, a > b)
FORMULA(is_at_least, a >= b)
FORMULA(is_zero, a == 0)
FORMULA(both, a != 0 && b != 0)
FORMULA(either, a != 0 || b != 0)

static const NodeOperator operators[] = {
    {"Abs", onnx_unary, 1, 1, 1, leaked, STEP_LEAK},
    {"Add", onnx_binary, 2, 2, 2, sum, STEP_ADD},
    {"And", onnx_binary, 2, 2, 0, both, .gives_truth = true},
    {"BatchNormalization", onnx_batch_normalization, 5, 5, 1},
    {"Cast", onnx_cast, 1, 1, 1},
    {"CastLike", onnx_cast, 2, 2, 2},
    {"Ceil", onnx_unary, 1, 1, 0, rounded_up},
    {"Clip", onnx_clip, 1, 3, 1},
    {"Concat", onnx_concat, 1, ANY, ANY},
    {"Constant", onnx_constant},
    {"ConstantOfShape", onnx_constant_of_shape, 1, 1},
    {"Conv", onnx_conv, 2, 3, 1},
    {"ConvTranspose", onnx_conv_transpose, 2, 3, 1},
    {"DepthToSpace", onnx_depth_to_space, 1, 1, 1},
    {"Div", onnx_binary, 2, 2, 2, quotient, STEP_DIVIDE},
    {"Equal", onnx_binary, 2, 2, 0, is_equal, .gives_truth = true},
    {"Expand", onnx_expand, 2, 2, 1},
    {"Flatten", onnx_flatten, 1, 1, 1},
    {"Floor", onnx_unary, 1, 1, 0, rounded_down},
    {"Gather", onnx_gather, 2, 2, 1},
    {"GatherND", onnx_gather_nd, 2, 2, 1},
    {"Greater", onnx_binary, 2, 2, 0, is_greater, .gives_truth = true},
    {"GreaterOrEqual", onnx_binary, 2, 2, 0, is_at_least, .gives_truth = true},
    {"Identity", onnx_identity, 1, 1, 1},
    {"LeakyRelu", onnx_unary, 1, 1, 1, leaked, STEP_LEAK},
    {"Less", onnx_binary, 2, 2, 0, is_less, .gives_truth = true},
    {"LessOrEqual", onnx_binary, 2, 2, 0, is_at_most, .gives_truth = true},
    {"Max", onnx_binary, 1, ANY, ANY, fmax, STEP_AT_LEAST},
    {"MaxPool", onnx_max_pool, 1, 1, 1},
    {"Min", onnx_binary, 1, ANY, ANY, fmin, STEP_AT_MOST},
    {"Mod", onnx_binary, 2, 2, 0, fmod},
    {"Mul", onnx_binary, 2, 2, 2, product, STEP_MULTIPLY},
    {"Neg", onnx_unary, 1, 1, 1, product, STEP_MULTIPLY},
    {"Not", onnx_unary, 1, 1, 0, is_zero, .gives_truth = true},
    {"Or", onnx_binary, 2, 2, 0, either, .gives_truth = true},
    {"PRelu", onnx_binary, 2, 2, 1, leaked, STEP_LEAK},
    {"Pad", onnx_pad, 2, 4, 1},
    {"Pow", onnx_binary, 2, 2, 0, pow},
    {"Range", onnx_range, 3, 3},
    {"Reciprocal", onnx_unary, 1, 1, 1, inverse, STEP_DIVIDE_INTO},
    {"ReduceL2", onnx_reduce, 1, 2, 0, hypot, STEP_ADD},
    {"ReduceProd", onnx_reduce, 1, 2, 0, product, STEP_MULTIPLY},
    {"ReduceSum", onnx_reduce, 1, 2, 0, sum, STEP_ADD},
    {"Relu", onnx_unary, 1, 1, 1, leaked, STEP_LEAK},
    {"Reshape", onnx_reshape, 2, 2, 1},
    {"Resize", onnx_resize, 1, 4, 1},
    {"SequenceAt", onnx_sequence_at, 2, 2, 1},
    {"Shape", onnx_shape, 1, 1, 1},
    {"Sigmoid", onnx_unary, 1, 1, 1, sigmoid, STEP_SIGMOID},
    {"Size", onnx_size, 1, 1, 1},
    {"Slice", onnx_slice, 3, 5, 1},
    {"SpaceToDepth", onnx_space_to_depth, 1, 1, 1},
    {"Split", onnx_split, 1, 2, 1},
    {"SplitToSequence", onnx_split_to_sequence, 2, 2, 1},
    {"Sqrt", onnx_unary, 1, 1, 0, root},
    {"Squeeze", onnx_squeeze, 1, 2, 1},
    {"Sub", onnx_binary, 2, 2, 2, difference, STEP_SUBTRACT},
    {"Sum", onnx_binary, 1, ANY, ANY, sum, STEP_ADD},
    {"Tanh", onnx_unary, 1, 1, 1, hyperbolic_tangent, STEP_TANH},
    {"Tile", onnx_tile, 2, 2, 1},
    {"Transpose", onnx_transpose, 1, 1, 1},
    {"Unsqueeze", onnx_unsqueeze, 1, 2, 1},
    {"Where", onnx_where, 3, 3},
};

#define ADVICE "Run this model in PyTorch or TensorRT, through the tensor API."

static const NodeOperator *find_operator(Job *job, const GraphNode *node)
{
    if (node->domain[0])
        job_refuse(job, "Operators of the domain '%.60s' are not supported. " ADVICE, node->domain);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(operators); i++) {
        if (!strcmp(operators[i].name, node->type))
            return &operators[i];
    }
    job_refuse(job, "The operator is not supported. " ADVICE);
}

/* Returns whether the outputs come from the picture's values. */
static bool check_inputs(Job *job, const GraphNode *node, const bool *is_from_picture)
{
    const NodeOperator *operation = node->operation;
    if (node->input_count < operation->least_inputs || node->input_count > operation->most_inputs)
        job_refuse(job, "The operator does not take %d inputs.", node->input_count);
    bool follows = false;
    for (int i = 0; i < node->input_count; i++) {
        if (node->inputs[i] < 0 && (i < operation->least_inputs || operation->most_inputs == ANY))
            job_refuse(job, "Its input %d is missing.", i + 1);
        if (node->inputs[i] < 0 || !is_from_picture[node->inputs[i]])
            continue;
        if (!operation->picture_inputs)
            job_refuse(job, "The operator is not supported on the picture, only on shapes and constants. " ADVICE);
        if (i >= operation->picture_inputs)
            job_refuse(job, "Its input %d depends on the picture, which is not supported. " ADVICE, i + 1);
        follows |= !i || operation->run != onnx_cast;
    }
    return follows && operation->run != onnx_shape && operation->run != onnx_size;
}

void graph_check_operators(Job *job, OnnxGraph *graph)
{
    bool *is_from_picture = job_allocate(job, graph->value_count, sizeof(*is_from_picture));
    is_from_picture[graph->input] = true;
    for (GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        graph_blame(job, node);
        node->operation = find_operator(job, node);
        const bool follows = check_inputs(job, node, is_from_picture);
        for (int i = 0; i < node->output_count; i++) {
            if (node->outputs[i] < 0)
                continue;
            if (i && node->operation->run != onnx_split && graph->values[node->outputs[i]].is_needed)
                job_refuse(job, "Only its first output is supported.");
            is_from_picture[node->outputs[i]] = follows;
        }
    }
    graph_blame(job, NULL);
    if (!is_from_picture[graph->output])
        job_refuse(job, "The model's output does not depend on the picture.");
}
