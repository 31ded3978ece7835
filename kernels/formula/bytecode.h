/* What an expression is compiled to. Each sample has one value in hand, and a few more in numbered slots. */
#pragma once

#include "kernels/lib/abi.h"

#define FORMULA_MAX_SLOTS 48
#define FORMULA_LOOP_STEPS 262144 /* the most that one sample may spend in loops */

enum { SLOT_X, SLOT_Y, FIRST_FREE_SLOT, NO_SLOT = 255 };

typedef enum FormulaCode {
    CODE_END,
    CODE_SKIP,         /* forward to `target` */
    CODE_SKIP_IF_ZERO, /* the same, by the value in hand */
    CODE_REPEAT,       /* back to `target`, while the sample has steps left */
    CODE_PUT,          /* the value in hand into the slot `place` */
    CODE_COPY,         /* the operand into it */

    /* The rest replace the value in hand. */
    CODE_TAKE,
    CODE_READ_HERE, /* the source `place`, at X and Y */
    CODE_NEGATE,
    CODE_ABS,
    CODE_SQUARE,
    CODE_FLOOR,
    CODE_TRUNC,
    CODE_ADD,
    CODE_SUBTRACT,
    CODE_MULTIPLY,
    CODE_MIN,
    CODE_MAX,
    CODE_EQ,
    CODE_GT,
    CODE_GTE,
    CODE_LT,
    CODE_LTE,
    CODE_DIVIDE,
    CODE_MOD,
    CODE_ROUND,
    CODE_SQRT,
    CODE_HYPOT,
    CODE_BITAND,
    CODE_BITOR,
    CODE_GCD,
    CODE_MIRROR, /* the low eight bits in reverse */
    CODE_EXP,
    CODE_LOG,
    CODE_POW,
    CODE_SIN,
    CODE_COS,
    CODE_TAN,
    CODE_ASIN,
    CODE_ACOS,
    CODE_ATAN2,
    CODE_SINH,
    CODE_COSH,
    CODE_TANH,
    CODE_READ, /* these two read the source `place` */
    CODE_READ_SUM,
    CODE_COUNT
} FormulaCode;

typedef struct FormulaStep {
    uint8_t code;
    uint8_t swapped; /* the operand is the first argument, and the value in hand the second */
    uint8_t operand; /* a slot, or NO_SLOT for `number` */
    uint8_t place;
    int32_t target;
    double number;
} FormulaStep;
KERNEL_SIZE(FormulaStep, 16)
