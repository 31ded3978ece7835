/* Makes a frame between two others, by moving both along the paths that the search found. */
#pragma once

#include "search.h"

/* Queues it, with the searches that it needs, which go `both_ways` and keep three results. The filter sets `later`
 * to 2. `time` runs from 0 at that turn to 1 at the next. From a score of `cut_threshold` on, the output is a copy of
 * the nearer frame. */
int motion_between(MotionSearch *search, const Turn *turn, float time, float cut_threshold, const AVFrame *output);
