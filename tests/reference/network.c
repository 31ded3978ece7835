#include "network.h"

#include <math.h>

#include "tests/support/check.h"

typedef struct Maps {
    const Network *network;
    const double *values[NETWORK_MAX_LAYERS + 1];
} Maps;

static double value_at(const Maps *maps, int map, int channel, int x, int y)
{
    const MapShape *shape = network_map(maps->network, map);
    if (x < 0 || y < 0 || x >= shape->width || y >= shape->height)
        return 0;
    return maps->values[map][(channel * shape->height + y) * shape->width + x];
}

static double convolved(const Maps *maps, const Layer *layer, int channel, int x, int y)
{
    const Convolution *c = &layer->convolution;
    const int inputs = network_map(maps->network, layer->inputs[0])->channels / c->groups;
    const int first = channel / (layer->shape.channels / c->groups) * inputs;
    const float *weight = c->weights + channel * inputs * c->x.size * c->y.size;
    double sum = c->biases[channel];
    for (int in = first; in < first + inputs; in++) {
        for (int j = 0; j < c->y.size; j++) {
            for (int i = 0; i < c->x.size; i++)
                sum +=
                    *weight++ * value_at(maps, layer->inputs[0], in, x * c->x.stride - c->x.before + i * c->x.dilation,
                                         y * c->y.stride - c->y.before + j * c->y.dilation);
        }
    }
    return sum;
}

static double sampled(const Maps *maps, const Layer *layer, int channel, int x, int y)
{
    const Sampling *s = &layer->sampling;
    double result = s->maximum ? -INFINITY : 0;
    for (int j = y * s->y.count; j < (y + 1) * s->y.count; j++) {
        for (int i = x * s->x.count; i < (x + 1) * s->x.count; i++) {
            const bool is_fill = s->x.places[i] < 0 || s->y.places[j] < 0;
            const double value =
                is_fill ? s->fill : value_at(maps, layer->inputs[0], channel, s->x.places[i], s->y.places[j]);
            result = s->maximum ? fmax(result, value) : result + value * s->x.weights[i] * s->y.weights[j];
        }
    }
    return result;
}

static double picked(const Maps *maps, const Layer *layer, int channel, int x, int y)
{
    const Rearrangement *r = &layer->rearrangement;
    const Pick *pick = &r->picks[(y % r->up * r->up + x % r->up) * layer->shape.channels + channel];
    return pick->input < 0 ? 0
                           : value_at(maps, layer->inputs[pick->input], pick->channel, x / r->up * r->down + pick->x,
                                      y / r->up * r->down + pick->y);
}

static double copied(const Maps *maps, const Layer *layer, int channel, int x, int y)
{
    return value_at(maps, layer->inputs[0], channel, x, y);
}

static double stepped(const Maps *maps, const Layer *layer, double value, int channel, int x, int y)
{
    double saved = 0;
    for (const Step *step = layer->steps; step < layer->steps + layer->step_count; step++) {
        double operand = saved;
        if (step->operand == OPERAND_CONSTANTS)
            operand = step->constants[channel];
        if (step->operand == OPERAND_MAP)
            operand = value_at(maps, layer->operand, channel / layer->operand_repeat, x, y);
        const double results[] = {[STEP_ADD] = value + operand,
                                  [STEP_SUBTRACT] = value - operand,
                                  [STEP_SUBTRACT_FROM] = operand - value,
                                  [STEP_MULTIPLY] = value * operand,
                                  [STEP_DIVIDE] = value / operand,
                                  [STEP_DIVIDE_INTO] = operand / value,
                                  [STEP_AT_LEAST] = fmax(value, operand),
                                  [STEP_AT_MOST] = fmin(value, operand),
                                  [STEP_LEAK] = value < 0 ? value * operand : value,
                                  [STEP_SIGMOID] = 1 / (1 + exp(-value)),
                                  [STEP_TANH] = tanh(value),
                                  [STEP_SILU] = value / (1 + exp(-value)),
                                  [STEP_SAVE] = value,
                                  [STEP_SWAP] = saved};
        if (step->action == STEP_SAVE || step->action == STEP_SWAP)
            saved = value;
        value = results[step->action];
    }
    return value;
}

const double *reference_network(const Network *network, const double *picture)
{
    static double (*const kinds[])(const Maps *, const Layer *, int, int, int) = {[LAYER_COPY] = copied,
                                                                                  [LAYER_CONVOLUTION] = convolved,
                                                                                  [LAYER_SAMPLING] = sampled,
                                                                                  [LAYER_REARRANGEMENT] = picked};
    Maps maps = {network, {picture}};
    for (int index = 0; index < network->layer_count; index++) {
        const Layer *layer = &network->layers[index];
        const int width = layer->shape.width;
        const int area = width * layer->shape.height;
        double *values = scratch(sizeof(*values) * area * layer->shape.channels);
        for (int i = 0; i < area * layer->shape.channels; i++) {
            const int channel = i / area, x = i % width, y = i % area / width;
            values[i] = stepped(&maps, layer, kinds[layer->kind](&maps, layer, channel, x, y), channel, x, y);
        }
        maps.values[index + 1] = values;
    }
    return maps.values[network->layer_count];
}
