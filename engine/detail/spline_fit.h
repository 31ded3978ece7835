/* Finds the convolution of a spline's knots that stands for a wide blur, and how far from the blur its results can
 * be. kernels/detail/blur_spline.cu says how it is applied. */
#pragma once

#include "blur.h"

typedef struct SplineFit {
    int radius;                         /* in knots; odd */
    double taps[SPLINE_MAX_RADIUS + 1]; /* by distance; to both sides, they add up to 1 */
} SplineFit;

/* The weight of each of a cell's knots in one of its rows. */
void spline_basis(int cell_rows, int row, double weights[SPLINE_ORDER]);

/* Whether there is a fit whose results, for any picture, are within `tolerance` of the range. */
bool fit_spline_blur(SplineFit *fit, const BlurShape *shape, int cell_rows, double tolerance);
