/* Runs a model on frames: the scaler where it is needed, and then frame -> network -> frame, tile by tile. */
#pragma once

#include "engine/network/runner.h"
#include "engine/onnx/model.h"
#include "engine/pass/pass.h"

/* Starts zeroed, but for the settings. */
typedef struct Enhancer {
    int scratch; /* bytes, for the network's maps; the scaler may take a tenth as much again */
    int tensor_cores;

    OnnxModel *model;
    int width, height; /* of the frames that the network is for, whose own picture may be larger */
    Network network;
    NetworkRunner *runner; /* made on first use */
} Enhancer;

typedef struct EnhancerJob {
    Pass *plain; /* scales `in` to `out`, by the model's scale */
    GpuPicture in, out;
    double strength; /* the model's share, from 0 to 1 */
} EnhancerJob;

/* Gets ready for frames of this size. Returns the model's scale, or an AVERROR that it has logged. */
int enhancer_fit(Enhancer *enhancer, GpuStream *stream, int width, int height);

/* The stream must be ready for work. */
int enhancer_run(Enhancer *enhancer, PassRunner *scaler, GpuStream *stream, const EnhancerJob *job);

/* Call it before the stream is closed. */
void enhancer_free(Enhancer *enhancer, GpuStream *stream);
