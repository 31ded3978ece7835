/* Several passes in a row, with scratch pictures between them. */
#pragma once

#include "engine/turn.h"
#include "engine/view.h"

#define MAX_PASSES 3

typedef struct Passes {
    int count;
    Pass at[MAX_PASSES];
} Passes;

static inline Pass *passes_last(Passes *passes)
{
    return &passes->at[passes->count - 1];
}

/* Ends the last pass in a picture of 16 bits without subsampling, which has the size, matrix and range of `between`.
 * Returns a new pass, from there to the same output. */
Pass *passes_split(Passes *passes, Video between);

/* Adds their output to the turn. Only the first is fused. There is a converter for each but the last. */
int turn_run_passes(Turn *turn, Passes *passes, Converter *converters, AVFrame **output);
