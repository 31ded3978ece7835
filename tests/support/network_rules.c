#include "network_rules.h"

#include <stddef.h>

#define RULE(condition)        \
    do {                       \
        if (!(condition))      \
            return #condition; \
    } while (0)

#define PASS_ON(call)                \
    do {                             \
        const char *broken = (call); \
        if (broken)                  \
            return broken;           \
    } while (0)

static bool is_within(int value, int least, int most)
{
    return value >= least && value <= most;
}

static bool has_floats(const float *floats, int64_t count)
{
    static volatile float last;
    if (floats)
        last = floats[count - 1];
    (void)last;
    return floats;
}

static bool is_as_large(const MapShape *a, const MapShape *b)
{
    return a->width == b->width && a->height == b->height;
}

static bool is_a_window(const Window *window)
{
    return is_within(window->size, 1, NETWORK_MAX_WINDOW) && is_within(window->stride, 1, NETWORK_MAX_WINDOW) &&
           is_within(window->dilation, 1, NETWORK_MAX_WINDOW);
}

static const char *convolution_rule(const Convolution *convolution, const MapShape *input, const MapShape *output)
{
    const int groups = convolution->groups, taps = convolution->x.size * convolution->y.size;
    RULE(is_a_window(&convolution->x) && is_a_window(&convolution->y));
    RULE(groups >= 1 && input->channels % groups == 0 && output->channels % groups == 0);
    RULE(has_floats(convolution->weights, (int64_t)output->channels * input->channels / groups * taps));
    RULE(has_floats(convolution->biases, output->channels));
    return NULL;
}

static const char *taps_rule(const Taps *taps, bool is_maximum, int inputs, int outputs)
{
    RULE(is_within(taps->count, 1, NETWORK_MAX_WINDOW));
    for (int i = 0; i < outputs * taps->count; i++)
        RULE(is_within(taps->places[i], -1, inputs - 1) && (taps->weights[i] == 1 || !is_maximum));
    return NULL;
}

static const char *rearrangement_rule(const Network *network, const Layer *layer)
{
    const MapShape *input = network_map(network, layer->inputs[0]), *output = &layer->shape;
    const int up = layer->rearrangement.up, down = layer->rearrangement.down;
    RULE(is_within(up, 1, 8) && is_within(down, 1, 8) && output->width % up == 0 && output->height % up == 0);
    RULE(output->width / up * down == input->width && output->height / up * down == input->height);
    for (int i = 0; i < up * up * output->channels; i++) {
        const Pick *pick = &layer->rearrangement.picks[i];
        RULE(is_within(pick->input, -1, layer->input_count - 1));
        RULE(is_within(pick->x, 0, down - 1) && is_within(pick->y, 0, down - 1));
        if (pick->input >= 0)
            RULE(is_within(pick->channel, 0, network_map(network, layer->inputs[pick->input])->channels - 1));
    }
    return NULL;
}

static const char *steps_rule(const Layer *layer)
{
    RULE(is_within(layer->step_count, layer->kind == LAYER_COPY, LAYER_MAX_STEPS));
    bool is_saved = false, reads_map = false;
    for (const Step *step = layer->steps; step < layer->steps + layer->step_count; step++) {
        RULE((step->operand == OPERAND_NONE) == (step->action >= STEP_SIGMOID));
        RULE((step->operand == OPERAND_CONSTANTS) == has_floats(step->constants, layer->shape.channels));
        RULE(is_saved || (step->operand != OPERAND_SAVED && step->action != STEP_SWAP));
        is_saved |= step->action == STEP_SAVE;
        reads_map |= step->operand == OPERAND_MAP;
    }
    RULE(reads_map == (layer->operand >= 0));
    return NULL;
}

static const char *layer_rule(const Network *network, int index)
{
    const Layer *layer = &network->layers[index];
    const MapShape *output = &layer->shape;
    RULE(is_within(output->channels, 1, NETWORK_MAX_CHANNELS));
    RULE(is_within(output->width, 1, NETWORK_MAX_SIDE) && is_within(output->height, 1, NETWORK_MAX_SIDE));
    RULE(is_within(layer->input_count, 1, layer->kind == LAYER_REARRANGEMENT ? LAYER_MAX_INPUTS : 1));
    for (int i = 0; i < layer->input_count; i++) {
        RULE(is_within(layer->inputs[i], 0, index));
        RULE(is_as_large(network_map(network, layer->inputs[i]), network_map(network, layer->inputs[0])));
    }
    RULE(is_within(layer->operand, -1, index) && layer->operand_repeat >= 1);
    const MapShape *operand = layer->operand < 0 ? NULL : network_map(network, layer->operand);
    RULE(!operand || (is_as_large(operand, output) && operand->channels * layer->operand_repeat == output->channels));
    PASS_ON(steps_rule(layer));

    const MapShape *input = network_map(network, layer->inputs[0]);
    if (layer->kind == LAYER_CONVOLUTION)
        return convolution_rule(&layer->convolution, input, output);
    if (layer->kind == LAYER_REARRANGEMENT)
        return rearrangement_rule(network, layer);
    RULE(input->channels == output->channels && (layer->kind == LAYER_SAMPLING || is_as_large(input, output)));
    if (layer->kind == LAYER_COPY)
        return NULL;
    PASS_ON(taps_rule(&layer->sampling.x, layer->sampling.maximum, input->width, output->width));
    return taps_rule(&layer->sampling.y, layer->sampling.maximum, input->height, output->height);
}

const char *broken_network_rule(const Network *network)
{
    const MapShape *picture = &network->picture;
    RULE(picture->channels == 1 || picture->channels == 3);
    RULE(is_within(network->layer_count, 0, NETWORK_MAX_LAYERS) && is_within(network->shuffle, 1, 8));
    bool is_read[NETWORK_MAX_LAYERS + 1] = {0};
    for (int i = 0; i < network->layer_count; i++) {
        PASS_ON(layer_rule(network, i));
        const Layer *layer = &network->layers[i];
        for (int k = 0; k < layer->input_count; k++)
            is_read[layer->inputs[k]] = true;
        if (layer->operand >= 0)
            is_read[layer->operand] = true;
    }
    for (int map = 0; map < network->layer_count; map++)
        RULE(is_read[map]);
    const MapShape *last = network_map(network, network->layer_count);
    const int shuffle = network->shuffle, scale = last->width * shuffle / picture->width;
    RULE(last->channels == picture->channels * shuffle * shuffle && is_within(scale, 1, 4));
    RULE(last->width * shuffle == scale * picture->width && last->height * shuffle == scale * picture->height);
    return NULL;
}
