/* Plans a separable convolution, for the filters that blur or sharpen with one. */
#pragma once

#include "plan.h"

/* The weights for distances from 0 to `radius`, to either side. They need not add up to 1. All but the first may be
 * negative instead, where a `threshold` is allowed. */
typedef struct BlurShape {
    int radius;
    const double *weights;
} BlurShape;

typedef struct Blur {
    BlurShape across, down;
    bool mirrors; /* the picture continues as its mirror image, not as its edge pixels */
    /* Adds this many times the difference from the blurred picture, for radii of up to 32. 0 gives the blur itself. */
    double sharpening;
    /* In levels, for radii of up to 32 and no `sharpening`. A change of up to twice this is small. If it is positive,
     * only small changes are made, and limited to it. If negative, that much of each small change is left out. */
    int threshold;
} Blur;

int plan_blur(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment);
