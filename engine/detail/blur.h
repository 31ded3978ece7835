/* Plans a separable convolution, for the filters that blur or sharpen with one. */
#pragma once

#include "plan.h"

/* The weights for distances from 0 to `radius`, to either side. They need not add up to 1. */
typedef struct BlurShape {
    int radius;
    const double *weights;
    int tail; /* further weights, which are small enough to leave out */
} BlurShape;

typedef struct Blur {
    BlurShape across, down;
    bool mirrors; /* the picture continues as its mirror image, not as its edge pixels */
    /* Adds this many times the difference from the blurred picture, for radii of up to 32. 0 gives the blur itself. */
    double sharpening;
    int boxes; /* both shapes are this many equal boxes, one after another, with mirrors; or 0 */
} Blur;

int plan_blur(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment);
