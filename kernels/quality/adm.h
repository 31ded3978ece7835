/* The kernel that measures one scale of ADM, and leaves the approximations that the next is made from. */
#pragma once

#include "luma.h"

#define ADM_SCALES 4
#define ADM_WARPS 8
#define ADM_TILE 30 /* coefficients each way */

enum { ADM_HORIZONTAL, ADM_VERTICAL, ADM_DIAGONAL, ADM_BANDS };

/* There is a sum of cubes for each of these and each band: the reference's detail, what is left of it in the distorted
 * picture, and what was added. Each of the last two is masked by the other. */
enum { ADM_ORIGINAL, ADM_RESTORED, ADM_ADDED, ADM_PARTS };

#define ADM_GAIN_BITS 24

/* The bits of fraction in a band's weight. Scale 0 works in 16 bits, and its diagonal has a smaller weight. */
#define ADM_WEIGHT_BITS(first_scale, band) (!(first_scale) ? 32 : (band) == ADM_DIAGONAL ? 23 : 21)

/* What weighing drops at the later scales, and then what is dropped from a weighed coefficient's square. */
#define ADM_WEIGHING_SHIFT 28
#define ADM_SQUARE_SHIFT(first_scale, band) ((first_scale) && (band) != ADM_DIAGONAL ? 29 : 30)

/* An approximation is two signed words: the reference's, then the distorted picture's. */
typedef struct AdmParams {
    LumaPair pictures;         /* read at scale 0 */
    SampleGrid finer;          /* read at the others */
    SampleGrid approximations; /* the last scale has none */
    DeviceAddress sums;
    int32_t source_width, source_height;
    int32_t width, height;            /* of a band */
    int32_t border_x, border_y;       /* coefficients on each side that do not count */
    int32_t shift_down, shift_across; /* the bits that each of the wavelet's passes drops */
    int32_t weights[ADM_BANDS];
    uint32_t gain_limit;
    float square_scale, square_bias; /* an original's square is scaled, raised and rounded down */
} AdmParams;
KERNEL_SIZE(AdmParams, 136)
KERNEL_OFFSET(AdmParams, sums, 72)
