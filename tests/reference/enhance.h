/* What onnx_cuvf should make of a frame, for a model that is one convolution between two shuffles. */
#pragma once

#include "planes.h"

/* SpaceToDepth by `down`, a 3x3 convolution with zeros past the edges, and DepthToSpace by `up` in PyTorch's order. */
typedef struct ShuffleModel {
    int colours, down, up;
} ShuffleModel;

/* Each output follows its own colour and strays a little from it. All are exact as halves. */
double shuffle_model_weight(const ShuffleModel *model, int output, int input, int tap);
double shuffle_model_bias(int output);

/* `plain` is `in` as the scaler makes it, and sets the format and tags. */
AVFrame *reference_enhance(const ShuffleModel *model, const AVFrame *in, const AVFrame *plain, double strength);
