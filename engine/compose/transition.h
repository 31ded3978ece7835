/* One frame of a transition between two pictures of the same format, size and colours. */
#pragma once

#include "engine/gpu_filter.h"

/* The numbers are the twin's. */
typedef enum Transition {
    FADE,
    WIPE_LEFT,
    WIPE_RIGHT,
    WIPE_UP,
    WIPE_DOWN,
    SLIDE_LEFT,
    SLIDE_RIGHT,
    SLIDE_UP,
    SLIDE_DOWN,
    FADE_BLACK = 12,
    FADE_WHITE,
    DISSOLVE = 25,
} Transition;

/* Queues the work. `remaining` falls from 1, for all of the first, to 0. */
int transition_run(GpuFilter *gpu, Transition transition, float remaining, const Image sources[2],
                   const AVFrame *output);
