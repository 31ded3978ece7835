/* The path of a camera through a scene, and that of a steady one that stays near it. */
#pragma once

#include "similarity.h"
#include "smoothing.h"

#define PATH_STEPS (2 * MOST_LOOK_AHEAD + 1)

/* From one frame to the next. */
typedef struct CameraStep {
    Similarity motion; /* of what is in the picture */
    bool is_cut;
} CameraStep;

typedef struct PathLimits {
    int look_ahead;
    double complex corner; /* the picture's lower right */
    double across, down;   /* the most that it is moved */
    double angle, zoom;    /* turned, and the logarithm of how much it is scaled */
} PathLimits;

/* Starts zeroed. */
typedef struct CameraPath {
    CameraStep steps[PATH_STEPS]; /* a ring */
    long long known, shown;       /* counts of steps and of frames */
    int age;                      /* frames of the scene that were shown, as far as the ring has them */
    Similarity settled[SETTLED_FRAMES];
    double shake;
} CameraPath;

/* Each takes a place in a steady picture to its place in the input, for the present frame and those after it. */
typedef struct Corrections {
    Similarity at[MOST_LOOK_AHEAD + 1];
    double certainty[MOST_LOOK_AHEAD + 1]; /* 1, and falling towards the end of the look-ahead */
    int count;
    CameraStep arrival; /* at the present frame; a cut at the first of all */
} Corrections;

/* Steps may be up to MOST_LOOK_AHEAD frames ahead of the present one. The last of all is a cut. */
void path_add(CameraPath *path, CameraStep step);

/* Plans from the present frame on, whose step must be known, and moves on to the next. */
void path_advance(CameraPath *path, const PathLimits *limits, Corrections *plan);
