/* The colour stage's fast route: the lean kernel of kernels/pass/colour_planes.h. */
#pragma once

#include "hwctx/stream.h"
#include "image.h"
#include "kernels/pass/colour.h"
#include "launch_plan.h"

/* Does what the colour kernel would with `colour`. Returns 1 if it did, 0 if the work is not of its kind, or an
 * AVERROR. The choice does not depend on alignment. */
int colour_planes_plan(LaunchPlan *plan, const ColourParams *colour, const Image *in, const Image *out);
