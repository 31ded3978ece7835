/* Heckbert's median cut, with stock's rules for which box to cut, and where. */
#pragma once

#include "oklab.h"

/* Chooses up to `wanted` colours to stand for one or more, and returns how many. They are in rising order. It reorders
 * `colours`, whose order has no effect. */
int median_cut(WeightedColour *colours, int count, ColourMetric metric, int wanted, uint32_t *chosen);
