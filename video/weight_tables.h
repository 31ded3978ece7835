/* The forms in which resampling weights reach the kernels, which include this too. */
#pragma once

#include <stdint.h>

#define RESAMPLE_GROUP 4 /* outputs that are worked out together */

/* Group g reads `span` samples, from clamp((origin + g * advance) >> 32, 0, last_start) * stride. */
typedef struct ResampleAxis {
    uint64_t weights; /* the address on the GPU of float[groups][span][RESAMPLE_GROUP] */
    int64_t origin;
    int64_t advance;
    int32_t last_start;
    int32_t stride;
    int32_t span;
    int32_t groups;
} ResampleAxis;

#define HALVE_FEW_TAPS 8
#define HALVE_MAX_TAPS 12
#define HALVE_MIN_SIDE 32 /* of the source, so that one reflection reaches every tap */

/* Output i has its weights centred between inputs 2i and 2i + 1. They are scaled as the resample kernel's are. */
typedef struct HalveWeights {
    float at[HALVE_MAX_TAPS];
} HalveWeights;

#define DOUBLING_FEW_TAPS 4
#define DOUBLING_MAX_TAPS 6

/* Output 2i + k reads inputs from i + k - taps / 2 on. They are scaled as the resample kernel's are. */
typedef struct DoublingWeights {
    float at[2][DOUBLING_MAX_TAPS];
} DoublingWeights;

#define BAND_FRACTION_BITS 16
#define BAND_DEPTH_DOWN 8    /* rows that one product takes in, and as many come out */
#define BAND_DEPTH_ACROSS 16 /* samples that one takes in; 8 come out */
#define BAND_EXPONENT 14     /* of the weights down, so that sums of subnormal samples are normal */

/* Weights as halves, in the order in which tensor cores take them. Group g reads `steps` products' worth of samples,
 * from clamp((origin + g * advance) >> BAND_FRACTION_BITS, 0, last_start) * stride. */
typedef struct BandAxis {
    uint64_t weights;
    int32_t origin;
    int32_t advance;
    int32_t last_start;
    int32_t stride;
    int32_t steps;
    int32_t groups;
} BandAxis;
