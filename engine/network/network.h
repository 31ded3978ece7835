/* A network at one picture size, as plain data: four kinds of layer, each followed by arithmetic on every value.
 * engine/onnx/ makes one from a file, and runner.h runs it. Whoever makes one keeps to the limits here. */
#pragma once

#include <stdbool.h>

#include "kernels/network/layers.h"

#define NETWORK_MAX_LAYERS 1024
#define NETWORK_MAX_CHANNELS 1024
#define NETWORK_MAX_SIDE 65535 /* of any map */
#define NETWORK_MAX_WINDOW 15  /* a convolution's kernel, stride and dilation, and a sampling's taps, on each axis */

typedef struct MapShape {
    int channels, width, height;
} MapShape;

typedef struct Convolution {
    Window x, y;
    int groups;
    float *weights; /* [output channel][input channel of its group][y][x] */
    float *biases;  /* one for each output channel */
} Convolution;

typedef struct Taps {
    int count;
    int32_t *places; /* [output position][count]: a position in the input, or -1 for `fill` */
    float *weights;  /* the same shape; all 1 for a maximum */
} Taps;

/* Crops, pads, resizes or pools each channel: a weighted sum, or the maximum, over all pairs of taps. */
typedef struct Sampling {
    Taps x, y;
    bool maximum;
    float fill;
} Sampling;

typedef struct Pick {
    int16_t input; /* an index into the layer's inputs, or -1 for zero */
    int16_t channel;
    int16_t x, y; /* below `down` */
} Pick;

/* Joins, splits and reorders channels, and trades them for space. Channel c at (x, y) comes from
 * picks[(y % up * up + x % up) * channels + c], at (x / up * down + pick.x, y / up * down + pick.y). */
typedef struct Rearrangement {
    int up, down; /* from 1 to 8 */
    Pick *picks;
} Rearrangement;

typedef struct Step {
    StepAction action;
    StepOperand operand;
    float *constants; /* with OPERAND_CONSTANTS: one for each channel */
} Step;

typedef enum LayerKind { LAYER_COPY, LAYER_CONVOLUTION, LAYER_SAMPLING, LAYER_REARRANGEMENT } LayerKind;

/* Map 0 is the picture, and map i + 1 is the output of layer i. A layer reads only earlier maps. */
typedef struct Layer {
    LayerKind kind;
    int inputs[LAYER_MAX_INPUTS]; /* only a rearrangement has several, all of one width and height */
    int input_count;
    MapShape shape; /* of the output */
    union {
        Convolution convolution;
        Sampling sampling;
        Rearrangement rearrangement;
    };
    Step steps[LAYER_MAX_STEPS];
    int step_count;
    int operand;        /* the map that OPERAND_MAP means, of the output's width and height, or -1 */
    int operand_repeat; /* channel c meets the operand's channel c / operand_repeat, and it has no others */
} Layer;

/* The last map is the result, and every other is read by some layer. A pixel shuffle at the end is left to whoever
 * writes the frame: colour c at (x, y) is channel (c * shuffle + y % shuffle) * shuffle + x % shuffle at (x, y) /
 * shuffle. */
typedef struct Network {
    MapShape picture; /* 1 channel for luma, or 3 for R, G and B; from 0 to 1 */
    Layer *layers;
    int layer_count; /* may be 0 */
    int shuffle;     /* from 1 to 8 */
} Network;

static inline const MapShape *network_map(const Network *network, int map)
{
    return map ? &network->layers[map - 1].shape : &network->picture;
}

/* Frees the layers and all that they point to, with av_free(), and zeroes the network. */
void network_free(Network *network);
