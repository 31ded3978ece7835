/* A network before its arithmetic is fused: each stage is one layer's work, or one step. */
#pragma once

#include "engine/onnx/job.h"

typedef enum StageKind { STAGE_PICTURE, STAGE_CONVOLUTION, STAGE_SAMPLING, STAGE_REARRANGEMENT, STAGE_STEP } StageKind;

typedef struct Stage Stage;
struct Stage {
    StageKind kind;
    MapShape shape;
    Stage *inputs[LAYER_MAX_INPUTS]; /* a step's second one is its operand */
    int input_count;
    union {
        Convolution convolution;
        Sampling sampling;
        Rearrangement rearrangement;
        Step step;
    };
    int operand_repeat; /* of a step, as in a layer */
    Stage *previous, *next;

    /* Notes of the passes. */
    int readers;        /* 0 if the result does not need it */
    Stage *replacement; /* which its readers are to read instead */
    bool is_in_tail;
    bool is_placed; /* in a layer */
    int map;        /* if it is what that layer writes */
};

/* Each reads only earlier ones. The first is the picture. */
typedef struct Stages {
    Job *job;
    Stage *first, *last;
} Stages;

/* Refuses a shape that is empty or past the limits. */
MapShape stage_shape(Job *job, int64_t channels, int64_t width, int64_t height);

/* These may return a stage that was there before, or one of a cheaper kind. */
Stage *stage_picture(Stages *stages, MapShape shape);
Stage *stage_convolution(Stages *stages, Stage *input, MapShape shape, Convolution convolution);
Stage *stage_sampling(Stages *stages, Stage *input, MapShape shape, Sampling sampling);
Stage *stage_rearrangement(Stages *stages, Stage *const *inputs, int input_count, MapShape shape,
                           Rearrangement rearrangement);
/* `constants` has one for each channel, or is NULL. `operand` has the input's shape, or is NULL. */
Stage *stage_step(Stages *stages, Stage *input, StepAction action, float *constants, Stage *operand);

/* Adds a stage just as it is. */
Stage *stage_append(Stages *stages, StageKind kind, Stage *input, MapShape shape);

/* With weights of 1, which a single tap has to keep. */
Taps stage_taps(Job *job, int positions, int count);
bool stage_only_picks_channels(const Stage *stage);
int64_t stage_weights_per_channel(const Stage *convolution);
void stages_count_readers(Stages *stages, Stage *result);

/* The same step with its two sides changed over. */
StepAction step_reversed(StepAction action);
