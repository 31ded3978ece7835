/* Plans a convolution with a matrix of whole numbers. */
#pragma once

#include "plan.h"

typedef struct Convolution {
    int width, height; /* odd: a row, a column, or a square */
    const int *weights;
    float gain, bias; /* the result is the sum times `gain`, plus `bias` levels */
    /* There are mirrors on the picture's outer pixels. With this, those at the right and the bottom are on its edge
     * instead, so that the last pixel shows twice. */
    bool repeats_edge;
} Convolution;

int plan_convolution(DetailPlan *plan, const DetailPlane *plane, const Convolution *convolution, Treatment *treatment);
