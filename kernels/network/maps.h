/* How a network's feature maps lie in GPU memory, and the arithmetic that can follow any layer. */
#pragma once

#include "kernels/lib/abi.h"

/* A cell is eight channels of one pixel, as halves. A map's last cell is filled up with zeros. */
#define CELL_CHANNELS 8
#define CELL_BYTES 16

/* A rectangle of a map, in the coordinates of the whole map. */
typedef struct MapArea {
    int32_t left, top, right, bottom; /* the last two lie outside */
} MapArea;

/* The cell of channel c at (x, y) is at origin + y * row_step + c / 8 * group_step + x * 16. Only `area` is in memory.
 */
typedef struct MapView {
    DeviceAddress origin;
    uint32_t row_step, group_step;
    MapArea area;
    int32_t channels;
    int32_t unused;
} MapView;
KERNEL_SIZE(MapView, 40)

/* Steps work on `value`, which starts as the layer's result, and have one more place, `saved`. */
typedef enum StepAction {
    STEP_ADD,           /* value + operand */
    STEP_SUBTRACT,      /* value - operand */
    STEP_SUBTRACT_FROM, /* operand - value */
    STEP_MULTIPLY,
    STEP_DIVIDE,      /* value / operand */
    STEP_DIVIDE_INTO, /* operand / value */
    STEP_AT_LEAST,
    STEP_AT_MOST,
    STEP_LEAK, /* value < 0 ? value * operand : value */
    /* The rest take no operand. */
    STEP_SIGMOID,
    STEP_TANH,
    STEP_SILU, /* value * sigmoid(value) */
    STEP_SAVE, /* saved = value */
    STEP_SWAP, /* the two change places */
} StepAction;

typedef enum StepOperand { OPERAND_NONE, OPERAND_CONSTANTS, OPERAND_MAP, OPERAND_SAVED } StepOperand;

#define LAYER_MAX_STEPS 8
#define LAYER_MAX_INPUTS 8
