/* The kernels between YUV and RGB at one size: to_rgb and from_rgb for 4:2:0 and 4:2:2, and rgb_444 both ways. Chroma
 * is exactly doubled or halved, with the same weights everywhere, so one launch does it in registers. */
#pragma once

#include "halve.h"

#define RGB_THREADS_X 32
#define RGB_THREADS_Y 4
#define RGB_COLUMNS 4 /* pixels across a thread */

/* With subsampled chroma, the threads at each end of a warp that only supply their neighbours. */
#define TO_RGB_MARGIN(taps) (((taps) + RGB_COLUMNS - 1) / RGB_COLUMNS)
#define FROM_RGB_MARGIN(taps) HALVE_MARGIN(taps, 2)

/* Pixels down a thread. */
#define TO_RGB_ROWS 4
#define FROM_RGB_ROWS(chroma_shift_y, bytes) ((chroma_shift_y) && (bytes) == 1 ? 8 : 4)
#define RGB_444_ROWS 2

/* A thread's share of a row is read and written in aligned pieces of this many bytes. */
#define RGB_PIECE(samples, bytes) ((samples) == 4 ? VECTOR_ALIGNMENT : RGB_COLUMNS * (bytes))

/* A picture with every component in each pixel. */
typedef struct Pixels {
    SampleGrid components[4]; /* the colours in memory order, then alpha or padding, whose address may be 0 */
    Quantiser quantiser;
    int32_t width, height;
    int32_t samples; /* of a pixel that lie side by side: 1, 3 or 4 */
    int32_t leading; /* 1 where a byte of alpha or padding comes before the colours */
    uint32_t mask;
    int32_t unused;
} Pixels;
KERNEL_SIZE(Pixels, 104)

typedef struct ToRgbParams {
    SampleGrid luma, alpha; /* no alpha has an address of 0 */
    SampleGrid chroma[2];   /* pairs have only the first */
    Pixels out;
    int32_t chroma_width, chroma_height;
    int32_t bytes;
    uint32_t mask;
    DoublingWeights x, y; /* with chroma_bias, they bring chroma to 0..1 */
    float matrix[3][4];   /* from stored luma and that chroma, each in memory order */
    float chroma_bias;
    float alpha_gain;
    int32_t taps;
    int32_t unused;
} ToRgbParams;
KERNEL_SIZE(ToRgbParams, 344)
KERNEL_OFFSET(ToRgbParams, matrix, 280)

typedef struct FromRgbParams {
    Pixels in;
    SampleTarget luma, alpha; /* no alpha has an address of 0 */
    SampleTarget chroma[2];   /* pairs have only the first */
    HalveWeights x, y;
    float luma_weights[3];      /* scaled as weights down are */
    float chroma_weights[2][2]; /* of the first colour and of the last, each less green */
    float alpha_gain;
    int32_t taps;
    int32_t unused;
} FromRgbParams;
KERNEL_SIZE(FromRgbParams, 496)
KERNEL_OFFSET(FromRgbParams, luma_weights, 456)

typedef struct Rgb444Params {
    Pixels in, out;
    float matrix[3][4]; /* from stored samples, in memory order */
    float alpha_gain, alpha_bias;
} Rgb444Params;
KERNEL_SIZE(Rgb444Params, 264)
