/* The lean colour kernel, for work that needs no whole pixels: levels, hue, fades, and changes of matrix or range.
 * Luma, chroma and alpha are jobs of their own. It gives what the colour kernel would. */
#pragma once

#include "colour.h"

#define PLANES_MAX_JOBS 3
#define PLANES_MAX_STAGES 4
#define PLANES_THREADS_X FILL_THREADS_X
#define PLANES_THREADS_Y FILL_THREADS_Y
#define PLANES_SAMPLES 16 /* across, for each thread */
#define PLANES_ROWS 2     /* down, for each thread */

/* Remixed luma reaches its first stage this much too small, which saves converting any sample. */
#define PLANES_REMIX_SCALE 0x1p-49F

enum LanePacking { LANES_ANYWHERE, LANES_ONE_RUN, LANES_TWO_RUNS };

/* Rows in which two lanes take turns: U and V, or the even and odd samples of one component. Runs are aligned. */
typedef struct LaneRows {
    SampleGrid lanes[2];
    int32_t count; /* samples in a row */
    int32_t rows;
    int32_t packing;
    float zero;
} LaneRows;
KERNEL_SIZE(LaneRows, 48)

/* For each lane, x = clip(gain * x + cross * the other lane + bias), and then as COLOUR_OP_GAMMA. */
typedef struct LaneStage {
    float gain[2], cross[2], bias[2];
    float exponent[2], straight[2], curved[2];
} LaneStage;

typedef struct LaneJob {
    LaneRows source, target;
    int32_t first_block_row;
    int32_t stage_count;
    int32_t skew; /* threads start this many samples early, which aligns their writes; even, and 0 in the variants */
    int32_t unused;
    LaneStage stages[PLANES_MAX_STAGES];
} LaneJob;
KERNEL_SIZE(LaneJob, 304)
KERNEL_OFFSET(LaneJob, stages, 112)

enum { LUMA_JOB, CHROMA_JOB, ALPHA_JOB };

typedef struct PlanesParams {
    LaneJob jobs[PLANES_MAX_JOBS];
    int32_t bytes;
    uint32_t mask;
    Quantiser quantiser;
    /* The variant with REMIXES adds chroma, which is subsampled across, to luma before its first stage. */
    int32_t chroma_shift_y;
    float remix[2];
    float before_x, after_x, before_y, after_y; /* the neighbours' weights at the first and the second pixel */
    int32_t picture_block_rows;                 /* those below paint the border */
    FillParams border;
} PlanesParams;
KERNEL_SIZE(PlanesParams, 1616)
KERNEL_OFFSET(PlanesParams, bytes, 912)

/* In the variant with GRADES, each stage may end with a table, a vignette or grain. Any other kind does nothing. */
typedef struct GradedPlanesParams {
    PlanesParams planes;
    ColourOp ops[PLANES_MAX_JOBS][PLANES_MAX_STAGES];
    PictureRows rows;
    int32_t chroma_shift_x;
    int32_t unused;
} GradedPlanesParams;
KERNEL_SIZE(GradedPlanesParams, 2400)
