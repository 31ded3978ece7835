/* The colour stage's faster kernels for the usual video. */
#pragma once

#include "kernels/pass/colour.h"
#include "launch_plan.h"
#include "video/layout.h"

/* For a list without grades. Returns 1 if they take it, 0 if they cannot, or an AVERROR. A halving that ends the plan
 * and makes their input may become part of their launch. */
int colour_strips_plan(LaunchPlan *plan, const ColourParams *params, const Layout *layout);
