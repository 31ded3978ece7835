/* The to_rgb and from_rgb kernels: between semi-planar 4:2:0 and four bytes of RGB, at one size. Chroma is then exactly
 * doubled or halved, with the same weights everywhere, so one launch does it in registers. */
#pragma once

#include "halve.h"

#define RGB_THREADS_X 32
#define RGB_THREADS_Y 4
#define RGB_COLUMNS 4 /* pixels across a thread; a row is a whole number of them */
#define RGB_MARGIN 1  /* the threads at each end of a warp that only supply their neighbours */
#define TO_RGB_ROWS 4 /* pixels down a thread */
#define FROM_RGB_ROWS (2 * HALVE_ROWS(HALVE_FEW_TAPS, 1))

typedef struct ToRgbParams {
    SampleGrid luma, chroma, pixels;
    int32_t width, height;
    int32_t bytes;
    uint32_t mask;
    Quantiser quantiser;
    DoublingWeights x, y; /* with chroma_bias, they bring chroma to 0..1 */
    float matrix[3][4];   /* from stored luma and that chroma, for each colour byte in memory order */
    uint32_t order;       /* pick_bytes() selector that puts byte 4, which is opaque, before or after those */
    float chroma_bias;
} ToRgbParams;
KERNEL_SIZE(ToRgbParams, 200)
KERNEL_OFFSET(ToRgbParams, matrix, 144)

typedef struct FromRgbParams {
    SampleGrid pixels;
    SampleTarget luma, chroma;
    HalveWeights x, y;
    uint32_t selectors[3];      /* for pick_bytes(), of red, green and blue */
    float luma_weights[3];      /* scaled as weights down are */
    float chroma_weights[2][2]; /* of red and of blue, each less green */
} FromRgbParams;
KERNEL_SIZE(FromRgbParams, 280)
KERNEL_OFFSET(FromRgbParams, selectors, 240)
