/* The stage of a pass that mixes components: one launch of the colour kernel. */
#pragma once

#include "colour_program.h"
#include "image.h"
#include "launch_plan.h"
#include "video/matrix.h"

/* Whether the stage can go straight from one to the other. */
bool colour_stage_connects(const Image *in, const Image *out);

/* The same launch paints `border`, unless that is NULL. */
int colour_stage_plan(LaunchPlan *plan, const ColourProgram *program, const Image *in, const Image *out, bool dither,
                      const FillParams *border);
