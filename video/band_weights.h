/* Resampling weights for tensor cores. Each output's halves add up to exactly 1, so that flat pictures stay flat. */
#pragma once

#include <libavutil/common.h>

#include "weights.h"

/* One axis. It has no padding, so that two can be compared as bytes. */
typedef struct BandSpec {
    WeightsSpec pixels; /* with periods of 1 and a mix of 1 */
    int32_t outputs;    /* samples in a group: BAND_DEPTH_DOWN for the axis down, or a multiple of 16 */
    int32_t out_period;
    /* Output sample i of a pixel comes from samples offsets[i] + pixel * in_period, or is 0 if that is negative. */
    int32_t offsets[4];
    int32_t in_period;
    /* With two planes, those count samples of plane `second[i]`, and the planes take turns in runs of eight. */
    int32_t planes;
    int32_t second[4];
} BandSpec;

/* Fills in all of `axis` but its address, and gives the weights for av_free(). They are NULL if halves cannot hold them
 * or the picture has too few rows. Returns their size, or an AVERROR. */
int band_weights_build(const BandSpec *spec, BandAxis *axis, uint16_t **weights);

static inline int band_start(const BandAxis *axis, int group)
{
    return av_clip((axis->origin + group * axis->advance) >> BAND_FRACTION_BITS, 0, axis->last_start) * axis->stride;
}
