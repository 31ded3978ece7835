/* The colour stage's faster kernels for the usual video. */
#pragma once

#include "kernels/pass/colour.h"
#include "launch_plan.h"
#include "video/layout.h"

/* Whether they can read and write these pictures. They have every operation but those for grading. */
bool colour_strips_take(const ColourParams *params, const Layout *layout);

int colour_strips_plan(LaunchPlan *plan, const ColourParams *params);
