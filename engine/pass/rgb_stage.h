/* A short cut for conversions between YUV and RGB at one size, which gives what the plane and colour stages would. */
#pragma once

#include "plane_stage.h"

/* Whether the rows of an input start where the kernels can load them. */
bool rgb_stage_is_aligned(const Image *image);

/* Returns 1 if it planned the work, or 0 if the pictures do not suit its kernels. */
int rgb_stage_plan(LaunchPlan *plan, const Image *in, const Image *out, ResampleKernel kernel, bool dither);
