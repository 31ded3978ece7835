/* The darkest and brightest of a frame's red, green, blue and alpha. */
#pragma once

#include "engine/turn.h"
#include "engine/view.h"

/* From 0 to 1. */
typedef struct Extremes {
    double lowest[4], highest[4];
} Extremes;

/* Of the turn's frame, which may be deferred. It waits for the GPU. */
int turn_find_extremes(Turn *turn, Converter *converter, Extremes *extremes);
