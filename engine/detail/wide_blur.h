/* Plans the blurs whose time hardly depends on their radius: a step for each direction, which transposes. */
#pragma once

#include "blur.h"

/* Of a plane, in pixels. */
#define WIDE_BLUR_LEAST_SIDE 16

/* Whether it is of few enough boxes for running sums. */
bool suits_box_sums(const DetailPlane *plane, const Blur *blur);

int plan_box_sums(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment);

/* For a smooth blur. It adds no step if a reduced picture would not be exact enough. */
int plan_spline_blur(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment);
