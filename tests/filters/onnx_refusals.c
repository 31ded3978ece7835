/* ONNX files that are refused, each with one line. tests/onnx/ has more, through the command. */
#include <stdio.h>
#include <string.h>

#include <libavutil/log.h>

#include "engine/onnx/model.h"
#include "tests/support/check.h"
#include "tests/support/gpu.h"
#include "tests/support/model_text.h"

#define SOUND_MODEL                                                                           \
    "Conv x <4,3,3,3> <4> pads=[1,1,1,1]; a = Relu .; MaxPool . kernel_shape=[2,2]; Shape a;" \
    "Resize result3 _ _ . mode=linear; Concat . a x axis=1; Conv . <3,11,1,1>"

static const char *file_of(const char *lines)
{
    size_t size;
    const uint8_t *bytes = model_from_text(lines, &size);
    CHECK(bytes);
    return temporary_file("model.onnx", bytes, size);
}

typedef struct Outcome {
    bool is_read;
    int status;
    const char *line;
} Outcome;

static Outcome outcome_of(const char *path)
{
    clear_log();
    OnnxModel *model;
    int status = onnx_model_read(&model, path, NULL);
    if (status < 0) {
        CHECK(!model && (status == AVERROR(ENOMEM) || logged_lines(AV_LOG_ERROR) == 1));
        return (Outcome){false, status, logged_errors()};
    }
    Network network;
    OnnxProblem problem;
    status = onnx_model_network(model, 10, 6, &network, &problem);
    const bool is_empty = !network.layers;
    network_free(&network);
    onnx_model_free(&model);
    CHECK(is_empty == (status < 0) && !logged_text()[0]);
    return (Outcome){true, status, text("%s", problem.text)};
}

static void check_refused(const char *lines, bool is_read, int status, const char *words)
{
    trying("%.200s", lines);
    const Outcome outcome = outcome_of(file_of(lines));
    if (outcome.is_read != is_read || outcome.status != status || !strstr(outcome.line, words))
        FAIL("status %d, %s reading: %s", outcome.status, outcome.is_read ? "after" : "while", outcome.line);
}

TEST(what_no_size_would_mend_is_refused_while_reading)
{
    static const char *const cases[][2] = {
        {"Relu x; Softmax .", "Node '2' (Softmax): The operator is not supported."},
        {"Sqrt x", "Node '1' (Sqrt): The operator is not supported on the picture"},
        {"Conv x x", "input 2 depends on the picture"},
        {"Conv x", "does not take 1 inputs"},
        {"Conv x _", "input 2 is missing"},
        {"a b = MaxPool x kernel_shape=[1,1]; Relu b", "Only its first output"},
        {"a = Add x b; b = Relu a", "cycle"},
        {"a = Relu a; Relu x", "cycle"},
        {"a = Relu x; a = Tanh x", "defines 'a' twice"},
        {"Relu nowhere", "'nowhere'"},
        {"Shape x", "does not depend on the picture"},
        {"opset 10; Relu x", "opset 10"},
        {"opset 24; Relu x", "opset 24"},
        {"input [1,4,0,0]; Relu x", "4 channels"},
        {"input [3,0,0]; Relu x", "3 axes"},
        {"input [1,3,65536,8]; Relu x", "65535"},
        {"Add x <1,1,1,1,1,1,1,1,1>", "more axes than the limit of 8"},
        {"Add x <1000,1000>", "does not match its shape [1000, 1000]"},
        {"Add x <1>@inner/../../data", "outside the model's folder"},
        {"Add x <1>@missing", "Cannot read the data file 'missing'"},
        {"Add x <1>@model.onnx:1000", "cut short"},
        {"Add x <1>@model.onnx:-1", "wrong location, offset or length"},
        {"Add x <17000000>@model.onnx", "limit of 64 MiB"},
        {"Add x <-1>", "impossible shape"},
        {"Div 1 0; Add x .", "Node '1' (Div): It divides a whole number by zero."},
    };
    EACH(each, cases)
        check_refused((*each)[0], false, AVERROR_INVALIDDATA, (*each)[1]);
}

TEST(wrong_shapes_are_refused_while_planning)
{
    static const char *const cases[][2] = {
        {"Conv x <3,4,1,1>", "Node '1' (Conv): Weights of the shape [3, 4, 1, 1]"},
        {"Conv x <3,3,7,7>", "too small"},
        {"Conv x <1025,3,1,1>", "1025 channels"},
        {"Conv x <3,3,16,1> pads=[8,0,7,0]", "a side of 16"},
        {"Conv x <3,3,3,3>", "output is 8x4 for an input of 10x6"},
        {"Conv x <1,3,1,1>", "as many channels as its input"},
        {"Resize x _ [1.,1,5,5]", "not a whole scale from 1 to 4"},
        {"Resize x _ [1.,1,9999,9999]", "the limit is 65535 a side"},
        {"Resize x _ [1.,1,2,2] mode=area", "mode=area"},
        {"SpaceToDepth x blocksize=4", "10x6 does not divide"},
        {"input [1,3,8,8]; Reshape x [1,3,2,4,2,4]; Reshape . [1,3,8,8]", "whole blocks"},
        {"Transpose x perm=[0,1,3,2]; Relu .", "no pixel shuffle"},
        {"Add x <10>", "differs from pixel to pixel"},
        {"Add x <2,1,1>", "[1, 3, 6, 10] and [2, 1, 1]"},
        {"Concat x x axis=3", "Only their channels"},
        {"Cast x to=7", "A cast of the picture"},
        {"SplitToSequence x 1 axis=1; Relu .", "cannot be a sequence"},
    };
    EACH(each, cases)
        check_refused((*each)[0], true, AVERROR_INVALIDDATA, (*each)[1]);
}

static const char *convolutions(int count)
{
    const char *line = "; Conv . <3,3,1,1>";
    char *lines = scratch(count * strlen(line) + 1);
    for (int i = 0; i < count; i++)
        snprintf(lines + i * strlen(line), strlen(line) + 1, "%s", line);
    return lines;
}

TEST(budgets_hold)
{
    check_refused("Range 0 40000000 1; Add x .", false, ONNX_TOO_LARGE, "limit of 256 MiB");
    check_refused("a = Expand 1. [1024,1024,1,1]; Conv a a; Conv x .", false, ONNX_TOO_LARGE, "400 million operations");
    check_refused("Expand 1. [1024,1024,15,15]; Conv x <1024,3,1,1>; Conv . result1 pads=[7,7,7,7]", true,
                  ONNX_TOO_LARGE, "limit of 256 MiB");
    CHECK_OK(outcome_of(file_of(convolutions(NETWORK_MAX_LAYERS))).status);
    check_refused(convolutions(NETWORK_MAX_LAYERS + 1), true, ONNX_TOO_LARGE, "more layers than the limit of 1024");
}

TEST(a_file_that_is_cut_anywhere_is_refused)
{
    size_t size;
    const uint8_t *bytes = model_from_text("Conv x <3,3,1,1>; LeakyRelu . alpha=0.1", &size);
    for (size_t kept = 0; kept <= size; kept++) {
        trying("%zu of %zu bytes", kept, size);
        const Outcome outcome = outcome_of(temporary_file("model.onnx", bytes, kept));
        CHECK(kept < size ? strstr(outcome.line, "cut short") != NULL : outcome.status >= 0);
    }
}

TEST(any_allocation_may_fail)
{
    const char *path = file_of(SOUND_MODEL);
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        trying("allocation %d", failures);
        fail_allocation(failures);
        const Outcome outcome = outcome_of(path);
        fail_allocation(-1);
        has_failed = allocation_failed();
        CHECK_EQUAL(outcome.status, has_failed ? AVERROR(ENOMEM) : 0);
    }
    CHECK(failures > 100);
}
