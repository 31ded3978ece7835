#include "network.h"

#include <libavutil/mem.h>

static void free_layer(Layer *layer)
{
    if (layer->kind == LAYER_CONVOLUTION) {
        av_free(layer->convolution.weights);
        av_free(layer->convolution.biases);
    } else if (layer->kind == LAYER_SAMPLING) {
        av_free(layer->sampling.x.places);
        av_free(layer->sampling.x.weights);
        av_free(layer->sampling.y.places);
        av_free(layer->sampling.y.weights);
    } else if (layer->kind == LAYER_REARRANGEMENT) {
        av_free(layer->rearrangement.picks);
    }
    for (int i = 0; i < layer->step_count; i++)
        av_free(layer->steps[i].constants);
}

void network_free(Network *network)
{
    for (int i = 0; i < network->layer_count; i++)
        free_layer(&network->layers[i]);
    av_free(network->layers);
    *network = (Network){0};
}
