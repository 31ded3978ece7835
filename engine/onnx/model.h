/* An ONNX file: read once, and turned into a network for each picture size. */
#pragma once

#include <libavutil/error.h>

#include "engine/network/network.h"

/* The model is past a limit on memory, work or layers, so that a larger picture would fail too. */
#define ONNX_TOO_LARGE AVERROR(E2BIG)

typedef struct OnnxModel OnnxModel;

typedef struct OnnxProblem {
    char text[512]; /* one sentence or two: the cause, the node if there is one, and what to do */
} OnnxProblem;

/* Reads the file and its external data, and checks all that does not depend on the picture's size. */
int onnx_model_read(OnnxModel **model, const char *path, void *log);

/* Logs nothing, so that a caller can try another size. A result is 1 to 4 times as wide and as high as the picture. */
int onnx_model_network(const OnnxModel *model, int width, int height, Network *network, OnnxProblem *problem);

void onnx_model_free(OnnxModel **model);
