/* Adjustments of luma and chroma codes, in the 8-bit terms in which the twins define them. */
#pragma once

#include "planes.h"

typedef struct Adjustment {
    double contrast, brightness, saturation, degrees;
    double gammas[3], gamma_weight; /* of Y, U and V */
} Adjustment;

/* Applies `count` of them in turn, with clipping but no rounding between. */
AVFrame *reference_adjust(const AVFrame *in, const Adjustment *adjustments, int count);

/* Towards black. */
AVFrame *reference_fade(const AVFrame *in, double kept);
