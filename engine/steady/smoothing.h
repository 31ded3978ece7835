/* Smooths one coordinate of a camera's path, from the present frame to the end of the look-ahead. */
#pragma once

#include <stdbool.h>

#define MOST_LOOK_AHEAD 120
#define SETTLED_FRAMES 2 /* those before the present one that the smooth path has to go on from */

/* Finds the path s that is never further than `reach` from the shaky path p, and has the least sum of
 *
 *     weight * (s - p)^2  +  time^2 * (speed of s - pan)^2  +  time^4 * (acceleration of s)^2.
 */
typedef struct Smoothing {
    const double *shaky, *weights; /* weights are positive */
    int count;                     /* up to MOST_LOOK_AHEAD + 1 */
    const double *settled;         /* the smooth path so far, the latest first */
    int settled_count;
    double time; /* in frames */
    double pan, reach;
} Smoothing;

void smooth_path(const Smoothing *problem, double *smooth);
