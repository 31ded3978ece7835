/* Finds a size that a model's graph takes. */
#pragma once

#include "engine/onnx/model.h"

/* The network for this size or, where the graph refuses that, for a slightly larger one. It logs why if there is none.
 */
int fit_network(const OnnxModel *model, int width, int height, Network *network, void *log);
