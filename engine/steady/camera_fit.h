/* The camera's motion between two frames: the one that most of the picture agrees with. */
#pragma once

#include <stdbool.h>

#include "similarity.h"

/* The tolerances suit pixels of the motion search. */
typedef struct Landmark {
    double complex place, motion;
    double weight;
    bool is_used; /* fit_camera() sets these two */
    double squared_error;
} Landmark;

typedef struct CameraFit {
    Similarity motion; /* only a shift, where landmarks are few or close together */
    double trust;      /* from 1, to 0 where they have no weight or agree on nothing */
} CameraFit;

/* `corner` is the picture's lower right. */
CameraFit fit_camera(Landmark *landmarks, int count, double complex corner);
