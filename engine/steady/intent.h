/* Tells what is meant from what is shake, in one coordinate of a camera's path. */
#pragma once

#define ROUGHNESS_SPAN 10 /* the frames that roughness() looks at on each side */

/* The speed of a path that goes clearly one way, and towards 0 for one that wanders. */
double pan_speed(const double *path, int count);

/* The furthest that a path strays from a smooth curve within a few frames, from index `first` on. */
double roughness(const double *path, int first, int count);

/* Half of how far a path goes forth, back and forth again. One that turns only once may be meant, so it counts for no
 * more than `most_for_one_turn`. */
double sway(const double *path, int count, double most_for_one_turn);
