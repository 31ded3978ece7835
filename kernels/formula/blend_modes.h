/* The kernel for blend's modes. */
#pragma once

#include "kernels/compose/pairs.h"

/* The numbers are the twin's. */
typedef enum BlendMode {
    MODE_NORMAL,
    MODE_ADDITION,
    MODE_AND,
    MODE_AVERAGE,
    MODE_BURN,
    MODE_DARKEN,
    MODE_DIFFERENCE,
    MODE_GRAIN_EXTRACT,
    MODE_DIVIDE,
    MODE_DODGE,
    MODE_EXCLUSION,
    MODE_HARD_LIGHT,
    MODE_LIGHTEN,
    MODE_MULTIPLY,
    MODE_NEGATION,
    MODE_OR,
    MODE_OVERLAY,
    MODE_PHOENIX,
    MODE_PIN_LIGHT,
    MODE_REFLECT,
    MODE_SCREEN,
    MODE_SOFT_LIGHT,
    MODE_SUBTRACT,
    MODE_VIVID_LIGHT,
    MODE_XOR,
    MODE_HARD_MIX,
    MODE_LINEAR_LIGHT,
    MODE_GLOW,
    MODE_GRAIN_MERGE,
    MODE_MULTIPLY_128,
    MODE_HEAT,
    MODE_FREEZE,
    MODE_EXTREMITY,
    MODE_SOFT_DIFFERENCE,
    MODE_GEOMETRIC,
    MODE_HARMONIC,
    MODE_BLEACH,
    MODE_STAIN,
    MODE_INTERPOLATE,
    MODE_HARD_OVERLAY,
    MODE_COUNT
} BlendMode;

typedef struct BlendLane {
    int32_t mode;
    float opacity;
} BlendLane;

typedef struct BlendModesParams {
    PicturePair pair; /* top, then bottom */
    BlendLane lanes[4][4];
    float highest, half; /* codes */
    float to_share;      /* 1 / highest */
    float rounding;      /* added before the result is truncated */
    float floor, ceiling;
} BlendModesParams;
KERNEL_SIZE(BlendModesParams, 456)
KERNEL_OFFSET(BlendModesParams, highest, 432)
