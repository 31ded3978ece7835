/* What VIF, ADM and motion share: they read only brightness, and their kernels leave WideSums. */
#pragma once

#include "feature.h"
#include "kernels/quality/luma.h"

/* The reference comes first. */
LumaPair luma_of(const PicturePair *pair);

/* Gives the pictures' size, or says that a side is under `least`. */
int luma_size(const Feature *feature, const PicturePair *pair, int least, int *width, int *height);

/* Places a grid at `*size` bytes into a buffer that is yet to be made, and moves `*size` past it. */
SampleGrid plan_grid(size_t *size, int width, int height, int step);

static inline double wide_sum_value(WideSum sum)
{
    return (double)sum.high * 0x1p32 + (double)sum.low;
}

/* With `debug`, logs have the two halves of each score that is a ratio. */
typedef struct Fraction {
    double numerator, denominator;
} Fraction;

static inline void give_fraction(double *scores, Fraction fraction)
{
    scores[0] = fraction.numerator;
    scores[1] = fraction.denominator;
}

#define OWN_KEY(name) \
    {                 \
        name, name    \
    }
#define FRACTION_KEYS(head, tail) OWN_KEY(head "_num" tail), OWN_KEY(head "_den" tail)
