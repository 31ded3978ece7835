/* The plane stage's short cut, where every resampled plane shrinks to exactly half its width and height. */
#pragma once

#include "plane_stage.h"

/* Job i was made from tables[i]. Returns 1 if it planned the jobs, 0 if they need the resample kernel, or an AVERROR.
 */
int halving_plan(LaunchPlan *plan, const ResampleParams *resample, const WeightsTable *const *tables);
