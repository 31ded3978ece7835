/* Measures a frame's peak, follows it from frame to frame, and makes the tone curve for it, all without the host. */
#pragma once

#include "colour.h"

#define PEAK_THREADS 256
#define PEAK_SITES 4 /* for each thread */

/* The host tabulates the curve for this many peaks, evenly spaced in stops from 1 up. */
#define PEAK_CURVES 48

/* The table of COLOUR_OP_MEASURE is this, the curve to use, and then the PEAK_CURVES. All are octave curves. */
typedef struct PeakState {
    uint64_t level_sum; /* these three gather one frame's blocks */
    uint32_t highest;
    uint32_t blocks_done;
    uint32_t has_history;
    float level, settled_peak; /* in stops */
    float unused;
} PeakState;
KERNEL_SIZE(PeakState, 32)

#define PEAK_CURVE_BYTES (OCTAVE_CURVE_PIECES * 8)

typedef struct PeakParams {
    ColourParams colour; /* its operations end with light */
    DeviceAddress table;
    float curves_per_stop;
    int32_t spacing; /* of the measured pixels, across and down */
    int32_t columns, sites;
    int32_t chroma_shift_x, chroma_shift_y;
} PeakParams;
KERNEL_SIZE(PeakParams, 3056)
KERNEL_OFFSET(PeakParams, table, 3024)
