/* The layers that ONNX graphs become. tests/onnx/ holds their pictures against ONNX Runtime. */
#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>

#include "engine/onnx/model.h"
#include "tests/reference/network.h"
#include "tests/support/check.h"
#include "tests/support/model_text.h"
#include "tests/support/network_rules.h"

#define CONV(outputs, inputs) " <" #outputs "," #inputs ",3,3> <" #outputs "> pads=[1,1,1,1]; "
#define NEAREST " _ [1.,1,2,2] nearest_mode=floor coordinate_transformation_mode=asymmetric; "

static void free_network(void *network)
{
    network_free(network);
}

static const Network *planned(const char *lines, int width, int height)
{
    trying("%s", lines);
    size_t size;
    const uint8_t *bytes = model_from_text(lines, &size);
    OnnxModel *model;
    if (onnx_model_read(&model, temporary_file("model.onnx", bytes, size), NULL) < 0)
        FAIL("%s", logged_errors());
    Network *network = scratch(sizeof(*network));
    at_test_end(free_network, network);
    OnnxProblem problem;
    const int status = onnx_model_network(model, width, height, network, &problem);
    onnx_model_free(&model);
    const char *broken = status < 0 ? problem.text : broken_network_rule(network);
    if (broken)
        FAIL("%s", broken);
    return network;
}

/* Such as "conv leak, conv add(map 0/4), shuffle 2". */
static const char *outline(const Network *network)
{
    static const char *const kinds[] = {"copy", "conv", "sample", "rearrange"};
    static const char *const actions[] = {"add",  "sub",  "sub_from", "mul",  "div",  "div_into", "least",
                                          "most", "leak", "sigmoid",  "tanh", "silu", "save",     "swap"};
    const size_t size = 1024;
    char *line = scratch(size);
    for (const Layer *layer = network->layers; layer < network->layers + network->layer_count; layer++) {
        av_strlcatf(line, size, "%s%s", line[0] ? ", " : "", kinds[layer->kind]);
        for (const Step *step = layer->steps; step < layer->steps + layer->step_count; step++) {
            av_strlcatf(line, size, " %s%s", actions[step->action], step->operand == OPERAND_SAVED ? "(saved)" : "");
            if (step->operand == OPERAND_MAP)
                av_strlcatf(line, size, layer->operand_repeat > 1 ? "(map %d/%d)" : "(map %d)", layer->operand,
                            layer->operand_repeat);
        }
    }
    if (network->shuffle > 1)
        av_strlcatf(line, size, ", shuffle %d", network->shuffle);
    return line;
}

static double sample_at(int channel, int x, int y)
{
    return 0.5 + 0.5 * sin(1.7 * channel + 0.9 * x + 2.3 * y);
}

/* The last map. */
static const double *run(const Network *network)
{
    const MapShape *shape = &network->picture;
    double *picture = scratch(sizeof(*picture) * shape->channels * shape->height * shape->width);
    for (int i = 0; i < shape->channels * shape->height * shape->width; i++)
        picture[i] = sample_at(i / shape->width / shape->height, i % shape->width, i / shape->width % shape->height);
    return reference_network(network, picture);
}

static double result_at(const Network *network, const double *last, int channel, int x, int y)
{
    const MapShape *shape = network_map(network, network->layer_count);
    const int n = network->shuffle;
    return last[(((channel * n + y % n) * n + x % n) * shape->height + y / n) * shape->width + x / n];
}

static void check_alike(const Network *a, const Network *b)
{
    const MapShape *shape = network_map(a, a->layer_count);
    CHECK(!strcmp(outline(a), outline(b)) && !memcmp(shape, network_map(b, b->layer_count), sizeof(*shape)));
    const double *first = run(a), *second = run(b);
    for (int i = 0; i < shape->channels * shape->height * shape->width; i++)
        CHECK_NEAR(first[i], second[i], 1e-6 * fabs(second[i]));
}

TEST(no_layer_is_spent_on_what_can_be_fused)
{
    static const struct {
        const char *lines, *outline;
    } cases[] = {
        {"Identity x; Cast . to=10", ""},
        {"Sub x <3,1,1>; Mul . 255.", "copy sub mul"},
        {"Conv x" CONV(8, 3) "PRelu . <8,1,1>; Conv ." CONV(12, 8) "a = DepthToSpace . blocksize=2 mode=CRD;"
                                                                   "Resize x" NEAREST "Add a .; Clip . 0. 1.",
         "conv leak, conv add(map 0/4) least most, shuffle 2"},
        {"a = Resize x" NEAREST "Conv x" CONV(12, 3) "Tanh .; DepthToSpace . blocksize=2; Sub a .",
         "conv tanh sub_from(map 0/4), shuffle 2"},
        {"Conv x" CONV(48, 3) "DepthToSpace . blocksize=2; DepthToSpace . blocksize=2; Div . 255.", "conv, shuffle 4"},
        {"a = Conv x" CONV(3, 3) "Sigmoid .; Mul . a", "conv silu"},
        {"a = Conv x" CONV(3, 3) "Sigmoid .; b = Sub . 0.5; Add a x; Mul . b",
         "conv save sigmoid sub swap add(map 0) mul(saved)"},
        {"a = Conv x" CONV(3, 3) "b = Conv x" CONV(3, 3) "Relu a; Div . b", "conv leak, conv div_into(map 1)"},
        {"a = Conv x" CONV(3, 3) "b = Relu a; Conv b" CONV(3, 3) "Add . a; Add . b",
         "conv, copy leak, conv add(map 1), copy add(map 2)"},
        {"Conv x" CONV(1, 3) "Sigmoid .; Mul . x", "conv sigmoid, copy mul(map 1/3)"},
        {"Pad x [0,0,1,1,0,0,1,1]; Conv . <3,3,3,3>; BatchNormalization . <3> <3> <3> <3>; Relu .", "conv leak"},
        {"Pad x [0,0,1,1,0,0,1,1] mode=edge; Conv . <3,3,3,3>", "sample, conv"},
        {"Conv x" CONV(3, 3) "Mul . 100000.", "conv mul"},
        {"Conv x <3,3,1,1> pads=[1,1,1,1]; Slice . [1] [-1] [2]; Slice . [1] [-1] [3]", "conv, sample"},
        {"ConvTranspose x <3,3,9,9> strides=[3,3] pads=[4,4,4,4] output_padding=[2,2]", "conv, shuffle 3"},
        {"a = Relu x; Concat x a axis=1; Concat . a axis=1; Conv . <3,9,1,1>", "copy leak, rearrange, conv"},
        {"a b = Split x [1,2] axis=1; Softmax b; Concat a b axis=1", ""},
        {"input [1,0,0,3]; Transpose x perm=[0,3,1,2]; Conv ." CONV(3, 3) "Transpose . perm=[0,2,3,1]; Add . <3>",
         "conv"},
        {"Relu x; Tanh .; Neg .; Abs .; Sigmoid .; Max . 0.1; Min . 0.9; Sub 1. .; Div 1. .",
         "copy leak tanh mul leak sigmoid least most sub_from, copy div_into"},
    };
    EACH(each, cases) {
        const char *got = outline(planned(each->lines, 10, 6));
        if (strcmp(got, each->outline) != 0)
            FAIL("%s", got);
    }
}

TEST(spellings_give_the_same_network)
{
    static const char *const pairs[][2] = {
        {"Conv x" CONV(12, 3) "DepthToSpace . blocksize=2 mode=CRD",
         "Conv x" CONV(12, 3) "Reshape . [1,-1,2,2,6,10]; Transpose . perm=[0,1,4,2,5,3]; Reshape . [0,0,12,20]"},
        {"SpaceToDepth x blocksize=2; Conv ." CONV(12, 12) "DepthToSpace . blocksize=2",
         "Reshape x [1,3,3,2,5,2]; Transpose . perm=[0,3,5,1,2,4]; Reshape . [1,12,3,5];"
         "Conv ." CONV(12, 12) "DepthToSpace . blocksize=2"},
        {"Resize x" NEAREST, "Reshape x [1,3,6,1,10,1]; Expand . [2,1,2]; Reshape . [1,3,12,20]"},
        {"Resize x" NEAREST,
         "Unsqueeze x [2]; Tile . [1,1,4,1,1]; Reshape . [1,12,6,10]; DepthToSpace . blocksize=2 mode=CRD"},
        {"Resize x" NEAREST, "Gather x [0,1,2,0,1,2,0,1,2,0,1,2] axis=1; DepthToSpace . blocksize=2"},
        {"Slice x [-1] [-9] [1] [-1]", "s = SplitToSequence x 1 axis=1; a = SequenceAt s 0; b = SequenceAt s 1;"
                                       "SequenceAt s -1; Concat . b a axis=1"},
        {"Relu x; Tanh .", "b = Tanh a; a = Relu x; Identity b"},
    };
    EACH(pair, pairs)
        check_alike(planned((*pair)[0], 10, 6), planned((*pair)[1], 10, 6));
}

TEST(an_export_at_a_fixed_size_runs_at_others)
{
    static const char *const pairs[][2] = {
        {"Conv x" CONV(12, 3) "Reshape . [1,3,2,2,16,16]; Transpose . perm=[0,1,4,2,5,3]; Reshape . [1,3,32,32]",
         "Conv x" CONV(12, 3) "DepthToSpace . blocksize=2 mode=CRD"},
        {"Resize x _ _ [1,3,48,48] mode=linear", "Resize x _ [1.,1,3,3] mode=linear"},
        {"a = MaxPool x kernel_shape=[3,3] strides=[3,3]; Shape a end=2; Concat . [16,16] axis=0;"
         "Resize a _ _ . mode=linear; Mul . x",
         "a = MaxPool x kernel_shape=[3,3] strides=[3,3]; Shape x; Resize a _ _ . mode=linear; Mul . x"},
        {"Pad x [0,0,1,1,0,0,3,3] mode=edge; Slice . [2,2] [18,18] [2,3]",
         "Pad x [0,0,1,1,0,0,3,3] mode=edge; Slice . [2,2] [-2,-2] [2,3]"},
        {"Expand 0.1 [1,1,16,16]; Concat x . axis=1; Conv ." CONV(3, 4),
         "Pad x [0,0,0,0,0,1,0,0] 0.1; Conv ." CONV(3, 4)},
    };
    static const int sizes[][2] = {{16, 16}, {16, 7}, {21, 32}, {3, 3}};
    EACH(pair, pairs) {
        EACH(size, sizes)
            check_alike(planned(text("input [1,3,16,16]; %s", (*pair)[0]), (*size)[0], (*size)[1]),
                        planned((*pair)[1], (*size)[0], (*size)[1]));
    }
}

TEST(batch_normalization_folds_into_the_weights)
{
    const Network *network = planned("input [1,1,0,0]; Conv x <1,1,1,1> [2.]; "
                                     "BatchNormalization . [6.] [5.] [1.] [3.75] epsilon=0.25; Sub 1. .",
                                     4, 4);
    CHECK_EQUAL(network->layers[0].convolution.weights[0], -model_text_weight(0) * 6 / 2);
    CHECK_EQUAL(network->layers[0].convolution.biases[0], 1 - ((2 - 1) * 6 / 2.0 + 5));
}

TEST(a_transposed_convolution_spreads_each_sample)
{
    enum { WIDTH = 5, HEIGHT = 4, SIDE = 5, STRIDE = 3, PAD = 1 };
    const Network *network = planned("ConvTranspose x <3,3,5,5> strides=[3,3] pads=[1,1,1,1]", WIDTH, HEIGHT);
    double wanted[3][HEIGHT * STRIDE + 2 * PAD][WIDTH * STRIDE + 2 * PAD] = {0};
    for (int k = 0; k < 3 * 3 * SIDE * SIDE; k++) {
        const int input = k / SIDE / SIDE / 3, output = k / SIDE / SIDE % 3, row = k / SIDE % SIDE, column = k % SIDE;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            wanted[output][i / WIDTH * STRIDE + row][i % WIDTH * STRIDE + column] +=
                model_text_weight(k) * sample_at(input, i % WIDTH, i / WIDTH);
    }
    const double *last = run(network);
    for (int i = 0; i < 3 * WIDTH * HEIGHT * STRIDE * STRIDE; i++) {
        const int c = i % 3, x = i / 3 % (WIDTH * STRIDE), y = i / 3 / (WIDTH * STRIDE);
        CHECK_NEAR(result_at(network, last, c, x, y), wanted[c][y + PAD][x + PAD], 1e-5);
    }
}

/* As SPAN merges a 1x1 convolution into the 3x3 one that follows it. */
TEST(weights_are_worked_out_from_constants)
{
    const Network *merged = planned("Slice <5,3,1,1> [-1,-1] [-9,-9] [2,3] [-1,-1]; Transpose . perm=[1,0,2,3];"
                                    "k = Conv <3,5,3,3> .; Reshape <5> [1,-1,1,1]; Mul <3,5,3,3> .;"
                                    "ReduceSum . [1,2,3] keepdims=0; Conv x k . pads=[1,1,1,1]",
                                    7, 5);
    const Network *apart = planned("Conv x <5,3,1,1> <5> pads=[1,1,1,1]; Conv . <3,5,3,3>", 7, 5);
    CHECK_EQUAL(merged->layer_count, 1);
    const double *got = run(merged), *wanted = run(apart);
    for (int i = 0; i < 3 * 7 * 5; i++)
        CHECK_NEAR(got[i], wanted[i], 1e-6 * wanted[i]);
}

TEST(arithmetic_on_constants)
{
    static const struct {
        const char *lines;
        float values[3];
    } cases[] = {
        {"Less [1,2,3] 2", {1, 0, 0}},
        {"LessOrEqual [1,2,3] 2", {1, 1, 0}},
        {"Greater [1,2,3] 2", {0, 0, 1}},
        {"GreaterOrEqual [1,2,3] 2; Not .", {1, 0, 0}},
        {"And [1,1,0] [1,0,0]", {1, 0, 0}},
        {"Or [1,1,0] [1,0,0]", {1, 1, 0}},
        {"Equal [1,-1,3] -1; Where . 7 [4,5,6]", {4, 7, 6}},
        {"Ceil [-1.5,0.25,2]; Pow . 3.", {-1, 1, 8}},
        {"Sqrt [4.,16,0.25]; Reciprocal .", {0.5f, 0.25f, 2}},
        {"Mod [-7,7,6] 3", {2, 1, 0}},
        {"Div [-7,7,6] 2", {-3, 3, 3}},
        {"Range 7 1 -1; Reshape . [2,3]; ReduceProd . axes=[0]", {28, 18, 10}},
        {"Size x; Range 0 . 70", {0, 70, 140}},
        {"Tile [4,5] [2]; GatherND . [3]; Sum . [1,2,3] 10", {16, 17, 18}},
    };
    EACH(each, cases) {
        const Network *network = planned(text("%s; Cast . to=1; Reshape . [3,1,1]; Add x .", each->lines), 10, 6);
        for (int c = 0; c < 3; c++)
            CHECK_EQUAL(network->layers[0].steps[0].constants[c], each->values[c]);
    }
}
