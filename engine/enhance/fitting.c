#include "fitting.h"

#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/log.h>

/* Graphs want sides that are multiples of their strides, and not smaller than their windows. */
static const int multiples[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256};

static int rounded_up(int side, int multiple)
{
    return (side + multiple - 1) / multiple * multiple;
}

/* Replaces the network by one with less padding along an axis, if the graph takes that. */
static int tighten(const OnnxModel *model, bool down, int side, Network *network)
{
    const MapShape fitting = network->picture;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(multiples); i++) {
        const int tried = rounded_up(side, multiples[i]);
        if (tried >= (down ? fitting.height : fitting.width))
            continue;
        Network smaller = {0};
        OnnxProblem ignored;
        const int status =
            onnx_model_network(model, down ? fitting.width : tried, down ? tried : fitting.height, &smaller, &ignored);
        if (status >= 0) {
            network_free(network);
            *network = smaller;
        }
        if (status >= 0 || status == AVERROR(ENOMEM))
            return status;
    }
    return 0;
}

int fit_network(const OnnxModel *model, int width, int height, Network *network, void *log)
{
    OnnxProblem problem;
    int status = onnx_model_network(model, width, height, network, &problem);
    for (size_t i = 1; status == AVERROR_INVALIDDATA && i < FF_ARRAY_ELEMS(multiples); i++) {
        const int padded[] = {rounded_up(width, multiples[i]), rounded_up(height, multiples[i])};
        OnnxProblem ignored;
        if (padded[0] != width || padded[1] != height)
            status = onnx_model_network(model, padded[0], padded[1], network, &ignored);
    }
    if (status < 0 && status != AVERROR(ENOMEM))
        av_log(log, AV_LOG_ERROR, "The model runs neither on %dx%d nor on any padded size. %s\n", width, height,
               problem.text);
    if (status >= 0 &&
        ((status = tighten(model, false, width, network)) < 0 || (status = tighten(model, true, height, network)) < 0))
        network_free(network);
    return status;
}
