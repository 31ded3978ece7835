/* Adds up the frames of neighbouring turns. The filter needs TIDY_FRAMES. */
#pragma once

#include "engine/turn.h"

typedef struct Weights {
    const float *each; /* finite */
    int count;
    float factor;        /* of the sum */
    bool rounds_half_up; /* for whole weights; otherwise a tie goes to the even code */
    unsigned components; /* a bit for each of an Image's; the rest are the first frame's */
} Weights;

/* Queues the sum of the frames from `distance` on, as turn_nearest() gives them. Many frames need the `table`. */
int weighted_sum(const Turn *turn, int distance, const Weights *weights, GpuBuffer *table, const AVFrame *output);
