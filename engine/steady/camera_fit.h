/* The camera's motion between two frames: the one that most of the picture agrees with. */
#pragma once

#include <stdbool.h>

#include "similarity.h"

/* The tolerances suit pixels of the motion search. */
typedef struct Landmark {
    double complex place, motion;
    double weight;
    bool is_used; /* fit_camera() sets it */
} Landmark;

double landmark_squared_error(Similarity camera, const Landmark *landmark);

/* Where landmarks are few or close together, it is only a shift. Without any weight it is no motion. */
Similarity fit_camera(Landmark *landmarks, int count);
