/* How much the scene changes from each frame to the next. */
#pragma once

#include "meter.h"

/* A plan: compares luma, or all of RGB, with that of the frame before. */
int scene_change_plan(Meter *meter, Measurement *measurement);

/* The score of a frame that differs so much from the one before, in the same unit. It updates `last_difference`. */
double scene_change_score(double difference, double *last_difference);
