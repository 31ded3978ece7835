/* From pieces to as few layers as will do, since each layer is a trip through GPU memory. */
#pragma once

#include "piece.h"

/* The caller frees the network, also after a refusal. */
void pieces_lower(Pieces *pieces, Piece *result, Network *network);

/* Its passes, in order. Each returns the new result. */

/* Leaves out a pixel shuffle at the end, and moves the arithmetic that follows it to before it. */
Piece *pieces_take_final_shuffle(Pieces *pieces, Piece *result, int *shuffle);

/* Folds scales, biases and orders of channels into weights, and repeats of channels into the steps that read them. */
Piece *pieces_fold(Pieces *pieces, Piece *result);

/* The steps that one layer does after its own work. */
typedef struct FusedSteps {
    Step steps[LAYER_MAX_STEPS];
    int count;
    const Piece *operand;
    int operand_repeat;
    Piece *last; /* whose values the layer writes */
} FusedSteps;

/* Takes as many of the steps from `first` on as fit, and marks them as placed. If `first` is a step, the layer copies
 * its input. */
FusedSteps pieces_fuse_steps(Job *job, Piece *first);
