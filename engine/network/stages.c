#include "stages.h"

#include <libavutil/macros.h>

DECLARE_GPU_KERNEL(convolve_matrix);
DECLARE_GPU_KERNEL(convolve_plain);
DECLARE_GPU_KERNEL(map_copy);
DECLARE_GPU_KERNEL(map_rearrange);
DECLARE_GPU_KERNEL(map_sample);
#define DECLARE_CHAIN(name, ...) DECLARE_GPU_KERNEL(name);
CHAIN_SHAPES(DECLARE_CHAIN)

typedef struct ChainKernel {
    const GpuKernel *kernel;
    ChainShape shape;
} ChainKernel;

#define LIST_CHAIN(name, ...) {&GPU_KERNEL(name), {__VA_ARGS__}},
static const ChainKernel chains[] = {CHAIN_SHAPES(LIST_CHAIN)};

bool chain_activates(const Layer *layer)
{
    const Step *step = layer->steps;
    return layer->step_count &&
           (step->action == STEP_SILU || (step->action == STEP_LEAK && step->operand == OPERAND_CONSTANTS));
}

static bool is_centred_3(const Window *window)
{
    return window->size == 3 && window->stride == 1 && window->dilation == 1 && window->before == 1;
}

/* The narrowest that holds the layer, or NULL. The widest can take any number of outputs, a part in each block. */
static const ChainKernel *chain_for(const Network *network, const Layer *layer)
{
    const Convolution *convolution = &layer->convolution;
    const MapShape *in = network_map(network, layer->inputs[0]);
    if (layer->kind != LAYER_CONVOLUTION || convolution->groups != 1 || !is_centred_3(&convolution->x) ||
        !is_centred_3(&convolution->y) || in->width != layer->shape.width || in->height != layer->shape.height)
        return NULL;
    const ChainKernel *chain = chains;
    const int groups = groups_in(FFMAX(in->channels, layer->shape.channels));
    while (chain->shape.groups < groups && chain + 1 < chains + FF_ARRAY_ELEMS(chains))
        chain++;
    return groups_in(in->channels) <= chain->shape.groups ? chain : NULL;
}

static void count_readers(const Network *network, int *readers)
{
    for (const Layer *layer = network->layers; layer < network->layers + network->layer_count; layer++) {
        for (int i = 0; i < layer->input_count; i++)
            readers[layer->inputs[i]]++;
        if (layer->operand >= 0)
            readers[layer->operand]++;
    }
}

/* Chains of even length hide the rows that each needs to fill up better than a long one and a short one. */
static Stage chain_from(const Network *network, int first, const int *readers)
{
    const Layer *layers = network->layers;
    const ChainKernel *chain = chain_for(network, &layers[first]);
    int count = 1;
    for (int next = first + 1; chain->shape.links > 1 && next < network->layer_count; next++, count++) {
        const ChainKernel *needed = chain_for(network, &layers[next]);
        if (!needed || needed->shape.links == 1 || layers[next].inputs[0] != next || readers[next] > 1 ||
            layers[next - 1].step_count > chain_activates(&layers[next - 1]))
            break;
        chain = FFMAX(chain, needed);
    }
    const int parts = (count + chain->shape.links - 1) / chain->shape.links;
    return (Stage){first, (count + parts - 1) / parts, chain->kernel, &chain->shape, true};
}

int network_stages(const Network *network, bool tensor_cores, Stage *stages)
{
    const GpuKernel *const kernels[] = {
        [LAYER_COPY] = &GPU_KERNEL(map_copy),
        [LAYER_CONVOLUTION] = tensor_cores ? &GPU_KERNEL(convolve_matrix) : &GPU_KERNEL(convolve_plain),
        [LAYER_SAMPLING] = &GPU_KERNEL(map_sample),
        [LAYER_REARRANGEMENT] = &GPU_KERNEL(map_rearrange),
    };
    int readers[NETWORK_MAX_LAYERS + 1] = {0};
    count_readers(network, readers);
    int count = 0;
    for (int first = 0; first < network->layer_count; first += stages[count++].count) {
        const Layer *layer = &network->layers[first];
        if (tensor_cores && chain_for(network, layer))
            stages[count] = chain_from(network, first, readers);
        else
            stages[count] = (Stage){first, 1, kernels[layer->kind], NULL, tensor_cores};
    }
    return count;
}
