/* From stages to as few layers as will do, since each layer is a trip through GPU memory. */
#pragma once

#include "stage.h"

/* The caller frees the network, also after a refusal. */
void stages_lower(Stages *stages, Stage *result, Network *network);

/* Its passes, in order. Each returns the new result. */

/* Leaves out a pixel shuffle at the end, and moves the arithmetic that follows it to before it. */
Stage *stages_take_final_shuffle(Stages *stages, Stage *result, int *shuffle);

/* Folds scales, biases and orders of channels into weights, and repeats of channels into the steps that read them. */
Stage *stages_fold(Stages *stages, Stage *result);

/* The steps that one layer does after its own work. */
typedef struct FusedSteps {
    Step steps[LAYER_MAX_STEPS];
    int count;
    const Stage *operand;
    int operand_repeat;
    Stage *last; /* whose values the layer writes */
} FusedSteps;

/* Takes as many of the steps from `first` on as fit, and marks them as placed. If `first` is a step, the layer copies
 * its input. */
FusedSteps stages_fuse_steps(Job *job, Stage *first);
