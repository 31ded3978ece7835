/* The kernels of the motion search. They work on a pyramid of 8-bit brightness, and find a vector for each cell. */
#pragma once

#include "kernels/lib/samples.h"

#define MOTION_THREADS_X 16
#define MOTION_THREADS_Y 4
#define MOTION_JUDGE_THREADS 256
#define MOTION_CELL 4       /* pixels a side; a cell is matched by the 8x8 window around it */
#define MOTION_BORDER 12    /* pixels around a level, which repeat its edges */
#define MOTION_STEPS 16     /* of a vector, in a pixel of its level */
#define MOTION_CUT_SCORE 10 /* from here on, two frames are of different scenes */

/* One level of a pyramid. The address is that of pixel (0, 0), and like the pitch a multiple of 4. */
typedef struct MotionLevel {
    DeviceAddress address;
    int32_t pitch, width, height, unused;
} MotionLevel;
KERNEL_SIZE(MotionLevel, 24)

/* What is at a cell in one frame is (x, y) further on in the other. */
typedef struct MotionVector {
    int16_t x, y;
    uint16_t error;     /* root mean square of what still differs, in 16ths of a code; brightness counts little */
    uint8_t contrast;   /* the window's standard deviation, in half codes */
    uint8_t confidence; /* from 0 if it is flat, a straight edge, unmatched or leaves the picture, to 255 */
} MotionVector;
KERNEL_SIZE(MotionVector, 8)

/* Rows of 8-byte cells, with no gaps. */
typedef struct MotionField {
    DeviceAddress address;
    int32_t columns, rows;
} MotionField;
KERNEL_SIZE(MotionField, 16)

/* motion_brightness: the finest level. A pixel is `gain` times the sum of a square of samples from each grid. */
typedef struct BrightnessParams {
    MotionLevel level;
    SampleGrid grids[3];
    int32_t grid_count, width, height, bytes;
    uint32_t mask;
    int32_t side;
    float gain;
    int32_t unused;
} BrightnessParams;
KERNEL_SIZE(BrightnessParams, 104)

/* motion_halve: the next level. */
typedef struct CoarserParams {
    MotionLevel from, to;
} CoarserParams;
KERNEL_SIZE(CoarserParams, 48)

/* Where a round of matching has its guesses from. */
enum { GUESSES_NONE, GUESSES_COARSER, GUESSES_SAME_LEVEL };

/* motion_match: one round on one level. Each array has the forward direction and then the backward one. */
typedef struct MatchParams {
    MotionLevel levels[2];
    MotionField guesses[2], found[2];
    int32_t source;
    int32_t looks_around; /* whether it tries the pixels around the best guess */
} MatchParams;
KERNEL_SIZE(MatchParams, 120)

/* motion_judge: stores a float that says how unlike the frames still are, from 0 to 100. */
typedef struct JudgeParams {
    MotionField field;
    DeviceAddress score;
} JudgeParams;
KERNEL_SIZE(JudgeParams, 24)
