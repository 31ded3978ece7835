/* The blend kernel: draws a picture of any format over part of another, in place.
 *
 * Each pixel of the overlay is brought into the main picture's colours and weighed by its alpha. A chroma sample takes
 * the mean of those weighed pixels, and of their alphas, around its site.
 */
#pragma once

#include "kernels/lib/samples.h"

#define BLEND_THREADS_X 32
#define BLEND_THREADS_Y 4
#define BLEND_ROWS 2 /* down, for each thread */
/* Cosited chroma needs the pixel before it, so the first threads of a warp then only read. */
#define BLEND_SPARE_THREADS 2

enum BlendEncoding { BLEND_KEEP_SIGNAL, BLEND_TO_SDR, BLEND_TO_PQ, BLEND_TO_HLG };

/* From SDR signals through light to the main picture's signals. */
typedef struct BlendLight {
    int32_t encoding;
    float gamma, offset, knee, slope; /* a PowerCurve, to decode with and for BLEND_TO_SDR */
    float to_rgb[3][3];               /* from stored values above black */
    float primaries[3][3];            /* gives light as a share of the encoding's peak */
    float luminance[3];               /* of that light */
} BlendLight;
KERNEL_SIZE(BlendLight, 104)

typedef struct BlendParams {
    SampleGrid overlay[4];            /* without alpha, any component stands in for it */
    SampleGrid main[4];               /* without alpha, its address is 0 */
    DeviceAddress pixels;             /* where the overlay is aligned pixels of four bytes, or 0 */
    uint32_t pixel_order;             /* for those: pick_bytes() selector from memory order to component order */
    uint32_t overlay_mask, main_mask; /* of one sample */
    int32_t overlay_width, overlay_height;
    int32_t x, y;                     /* of the overlay in the main picture */
    int32_t left, top, right, bottom; /* the part of the main picture that it covers */
    int32_t subsampled;               /* the overlay's chroma lies as the main picture's; else each pixel has its own */
    int32_t cosited_x, cosited_y;     /* chroma lies on the first of its two pixels, rather than between them */
    int32_t premultiplied, main_premultiplied;
    int32_t unused;
    float zero[3]; /* the overlay's stored values of black */
    float alpha_gain, alpha_bias, opacity;
    float main_gain;   /* from a stored sample to what the quantiser takes */
    float leave[3][4]; /* to that too: from stored values above black, or from what `light` gives */
    Quantiser quantiser;
    BlendLight light;
} BlendParams;
KERNEL_SIZE(BlendParams, 400)
KERNEL_OFFSET(BlendParams, zero, 204)
KERNEL_OFFSET(BlendParams, light, 296)
