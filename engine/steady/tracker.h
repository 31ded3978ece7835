/* Follows the camera from each frame to the next, with the motion search. */
#pragma once

#include "camera_fit.h"
#include "engine/motion/search.h"
#include "kernels/steady/patches.h"
#include "path.h"

#define MOST_PATCHES (PATCHES_A_SIDE * PATCHES_A_SIDE)

/* Starts zeroed. */
typedef struct Tracker {
    MotionSearch search;
    int columns, rows;
    /* For each patch, how much it has lately moved against the camera. It keeps a subject from taking over the fit. */
    float doubts[MOST_PATCHES];
    Similarity drift; /* the mean of the latest steps */
    Landmark landmarks[MOST_PATCHES];
} Tracker;

/* Queues the measuring of `area`, which lies within the picture, from a turn's frame to the next. */
int tracker_measure(Tracker *tracker, Turn *turn, Rect area);

/* Waits for that. Call it for the turns in their order. `aspect` is that of a pixel. */
int tracker_read(Tracker *tracker, Turn *turn, double aspect, CameraStep *step);

/* Before a scene's first step. */
void tracker_forget(Tracker *tracker);

/* Call it before the stream is closed. */
void tracker_free(Tracker *tracker, GpuStream *stream);
