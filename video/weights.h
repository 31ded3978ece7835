/* Resampling weights, as banded matrices or, for an exact half or double, as one fixed set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "resampler.h"
#include "weight_tables.h"

/* One axis. It has no padding, so that two can be compared as bytes. */
typedef struct WeightsSpec {
    double start, step; /* output pixel i is centred on input pixel start + i * step */
    Resampler resampler;
    int32_t in_pixels, out_pixels;
    int32_t in_period, out_period; /* interleaved samples in a pixel: 1, 2 or 4 */
    double mix[4][4];              /* how much of each input sample goes into each output sample */
} WeightsSpec;

/* Fills in all of `axis` but its address, and returns the weights for av_free(), or NULL when out of memory. */
float *weights_build(const WeightsSpec *spec, ResampleAxis *axis);

/* For an axis that the halve kernel can take, fills in its weights and returns the taps that it needs. Otherwise 0. */
int weights_for_halving(const WeightsSpec *spec, HalveWeights *weights);

/* Fills in the weights if the axis is exactly doubled, and `taps` are enough. */
bool weights_for_doubling(const WeightsSpec *spec, int taps, DoublingWeights *weights);

static inline size_t weights_size(const ResampleAxis *axis)
{
    return (size_t)axis->span * axis->groups * RESAMPLE_GROUP * sizeof(float);
}
