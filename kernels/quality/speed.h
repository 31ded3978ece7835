/* SpEED's kernels, in their order: speed_shrink, speed_moments, speed_model and speed_compare. Each works on four
 * planes at once: U of the reference and of the distorted picture, then V likewise. */
#pragma once

#include "kernels/lib/samples.h"

#define SPEED_PLANES 4
#define SPEED_PATCH_SIDE 5
#define SPEED_PATCH (SPEED_PATCH_SIDE * SPEED_PATCH_SIDE)
#define SPEED_MAX_MEAN_TAPS 9

/* The planes as floats, one after another and with no padding. */
typedef struct SpeedPlanes {
    DeviceAddress address;
    int32_t width, height;
} SpeedPlanes;
KERNEL_SIZE(SpeedPlanes, 16)

/* For each output, a word with the first input that it reads, and then `taps` weights. */
typedef struct SpeedWeights {
    DeviceAddress address;
    int32_t taps;
    int32_t unused;
} SpeedWeights;
KERNEL_SIZE(SpeedWeights, 16)

#define SPEED_SHRINK_THREADS 256
#define SPEED_SHRINK_LANES 16 /* that share an output */

typedef struct SpeedShrinkParams {
    SampleGrid sources[SPEED_PLANES];
    SpeedWeights across, down;
    SpeedPlanes small;
    int32_t bytes, shift, depth;
    int32_t unused;
} SpeedShrinkParams;
KERNEL_SIZE(SpeedShrinkParams, 128)

/* The means of the products of a patch's values, over all positions. A constant 1 follows those values, which gives
 * their own means too. That of values i and j, where j <= i, is at i * (i + 1) / 2 + j. */
#define SPEED_MOMENTS ((SPEED_PATCH + 1) * (SPEED_PATCH + 2) / 2)
#define SPEED_MOMENT_UNIT 0x1p-42
#define SPEED_SCORE_UNIT 0x1p-24

/* Zeroed beforehand. Sums are integers, so that their order does not matter. */
typedef struct SpeedResults {
    uint64_t differences[2];         /* of U and V, summed over the patches */
    uint32_t singular[SPEED_PLANES]; /* the covariance has no inverse, as when the plane is flat */
    int64_t moments[SPEED_PLANES][SPEED_MOMENTS];
} SpeedResults;
KERNEL_SIZE(SpeedResults, 11264)

#define SPEED_MOMENTS_WARPS ((SPEED_MOMENTS + 31) / 32)
#define SPEED_TILE_COLUMNS 24
#define SPEED_TILE_ROWS 8

typedef struct SpeedMomentsParams {
    SpeedPlanes small;
    SpeedPlanes detail; /* gets `small` less its local mean, as far as whole patches go */
    DeviceAddress results;
    double units_per_position;
    float mean_weights[SPEED_MAX_MEAN_TAPS]; /* centred, with zeros around */
    int32_t mean_radius;
} SpeedMomentsParams;
KERNEL_SIZE(SpeedMomentsParams, 88)

/* A covariance matrix, reflected until only three diagonals are left. That keeps its eigenvalues. */
typedef struct SpeedModel {
    double mirrors[SPEED_PATCH - 2][SPEED_PATCH]; /* each turns x into x - m (m . x) */
    double diagonal[SPEED_PATCH];
    double beside[SPEED_PATCH]; /* in the column before the diagonal's, so the first is 0 */
} SpeedModel;
KERNEL_SIZE(SpeedModel, 5000)

typedef struct SpeedModelParams {
    DeviceAddress results, models;
} SpeedModelParams;
KERNEL_SIZE(SpeedModelParams, 16)

typedef struct SpeedCompareParams {
    SpeedPlanes detail;
    DeviceAddress results, models;
    float noise;               /* the variance that the eye adds */
    float faintest;            /* a patch with less entropy in both pictures is not seen */
    float distorted_shares[2]; /* of the variance that weighs the reference's entropy, and the distorted one's */
} SpeedCompareParams;
KERNEL_SIZE(SpeedCompareParams, 48)

/* Of a patch of independent values with a variance of 1, in doubled bits: 25 log2(2 pi e). */
#define SPEED_UNIT_ENTROPY 102.35477926F
