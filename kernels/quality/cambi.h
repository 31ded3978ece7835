/* CAMBI's kernels, in their order: cambi_prepare, cambi_mode for each scale, cambi_contrast, and cambi_pool for each
 * digit of a contrast and once more. */
#pragma once

#include "kernels/lib/samples.h"

#define CAMBI_SCALES 5
#define CAMBI_MAX_STEP 32
#define CAMBI_MAX_RADIUS 32

/* A level is a brightness of 10 bits, kept in 16. This is added where the picture is too busy for bands to show. */
#define CAMBI_BUSY 0x8000U

typedef struct CambiPlane {
    DeviceAddress levels;
    int32_t width, height;
    int32_t pitch; /* in levels, and a multiple of CAMBI_RUN */
    int32_t unused;
} CambiPlane;
KERNEL_SIZE(CambiPlane, 24)

/* A thread takes a run of each row. A warp's first and last only feed their neighbours. */
#define CAMBI_RUN 8
#define CAMBI_STRIP_COLUMNS (30 * CAMBI_RUN)
#define CAMBI_STRIP_ROWS 16
#define CAMBI_PREPARE_WARPS 4

typedef struct CambiPrepareParams {
    SampleGrid luma;
    DeviceAddress columns, rows; /* which of the picture's to take for each of ours, or 0 at its own size */
    CambiPlane target;
    int32_t width, height;
    int32_t halves; /* the target gets only the even columns and rows */
    int32_t shift, depth;
    int32_t undithers;
    int32_t most_when_busy; /* of the 49 pixels around one, how many may be flat */
    int32_t vectors;        /* a run can be loaded at once */
} CambiPrepareParams;
KERNEL_SIZE(CambiPrepareParams, 88)
KERNEL_OFFSET(CambiPrepareParams, width, 56)

/* A thread makes two columns of this many rows. */
#define CAMBI_MODE_ROWS 4
#define CAMBI_MODE_WARPS 4

typedef struct CambiModeParams {
    CambiPlane source, target;
    DeviceAddress keys; /* the target's, which are cleared */
    int32_t spacing;    /* 2 halves the source */
    int32_t unused;
} CambiModeParams;
KERNEL_SIZE(CambiModeParams, 64)

/* A contrast is stored as a key: 0, or its bits as a float less those of 0.25. So keys sort as contrasts do. */
#define CAMBI_KEY_ORIGIN 0x3E800000U
#define CAMBI_DIGITS 3
#define CAMBI_DIGIT_BITS 9
#define CAMBI_DIGIT_VALUES (1 << CAMBI_DIGIT_BITS)

/* Every contrast is a whole number of these, so their sum is exact. */
#define CAMBI_CONTRAST_UNIT 0x1p-25

typedef struct CambiScale {
    CambiPlane plane;
    DeviceAddress keys; /* with the plane's pitch */
    int32_t first_tile; /* the smallest scale comes first, since its tiles take longest */
    uint32_t pooled;    /* how many of the largest contrasts count */
} CambiScale;
KERNEL_SIZE(CambiScale, 40)

/* A difference between two bands: its weight, and the levels at which it can be seen. */
typedef struct CambiStep {
    int32_t darkest, brightest;
    float weight;
} CambiStep;
KERNEL_SIZE(CambiStep, 12)

#define CAMBI_TILE_COLUMNS 64
#define CAMBI_CONTRAST_WARPS 2
#define CAMBI_STEP_GROUP 4
#define CAMBI_HISTOGRAM_LEVELS 127

typedef struct CambiContrastParams {
    CambiScale scales[CAMBI_SCALES];
    CambiStep steps[CAMBI_MAX_STEP]; /* from a difference of 1 up */
    int32_t step_count;              /* a multiple of CAMBI_STEP_GROUP */
    int32_t darkest, brightest;      /* of all steps */
    int32_t radius;
    int32_t tile_rows, tile_count;
    int32_t span_levels; /* those of a histogram that are at least a step from its ends */
    int32_t unused;
} CambiContrastParams;
KERNEL_SIZE(CambiContrastParams, 616)
KERNEL_OFFSET(CambiContrastParams, step_count, 584)

/* The leading digits of the smallest key that counts, and how many keys with those digits do. Both are 0 if all count.
 */
typedef struct CambiCutoff {
    uint32_t digits, wanted;
} CambiCutoff;

/* One for each scale, zeroed beforehand. */
typedef struct CambiPool {
    uint64_t low_sum, high_sum;            /* of the contrasts above the last cutoff; the second is in 2^32 units */
    CambiCutoff cutoffs[CAMBI_DIGITS + 1]; /* by the number of digits known */
    uint32_t tallies[CAMBI_DIGITS][CAMBI_DIGIT_VALUES];
} CambiPool;
KERNEL_SIZE(CambiPool, 6192)
KERNEL_OFFSET(CambiPool, tallies, 48)

#define CAMBI_POOL_THREADS CAMBI_DIGIT_VALUES
#define CAMBI_POOL_BLOCK_KEYS (16 * CAMBI_POOL_THREADS)

typedef struct CambiPoolParams {
    CambiScale scales[CAMBI_SCALES];
    DeviceAddress pools;
    int32_t known_digits;
    int32_t unused;
} CambiPoolParams;
KERNEL_SIZE(CambiPoolParams, 216)
