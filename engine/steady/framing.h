/* A zoom that hides the edges which corrections uncover. It rises ahead of need, and falls long after it. */
#pragma once

#include "path.h"

/* Starts zeroed. */
typedef struct Framing {
    double zoom; /* a factor */
    int idle;    /* frames since all of it was needed */
} Framing;

typedef struct ZoomLimits {
    double most;  /* a factor */
    double speed; /* the most that it rises in a frame */
    double rim;   /* the share of each side's length that may stay uncovered */
} ZoomLimits;

/* Returns the zoom for the plan's first frame. */
double framing_advance(Framing *framing, const Corrections *plan, double complex corner, const ZoomLimits *limits);
