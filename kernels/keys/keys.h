/* The key kernels. Each copies a picture into another of the same depth and subsampling, and gives it alpha or changes
 * its colours on the way. Rows are aligned to 32 bytes, and their padding is read and written with them. */
#pragma once

#include "kernels/pass/fill.h"

#define KEY_THREADS_X FILL_THREADS_X
#define KEY_THREADS_Y FILL_THREADS_Y
#define KEY_CHROMA_COLUMNS 4 /* across, for each thread */
#define KEY_ROWS 2           /* down, for each thread; in 4:2:2, one */

typedef struct KeyParams {
    SampleGrid in[4], out[4]; /* for alphamerge, in[3] is the mask */
    int32_t width, height, chroma_height;
    int32_t shift_y; /* log2 of the rows that share chroma */
    uint32_t in_mask;
    int32_t in_shift;
    uint32_t out_order; /* for packed pixels: a pick_bytes() selector, where the components are bytes 0, 1, 4 and 5 */
    int32_t keeps_alpha;
    Quantiser quantiser;
    float neighbour_x[2], neighbour_y[2]; /* the next chroma sample's share in each of the pixels that have one */
    float enter[3][4];                    /* from codes to R'G'B'; for chromakey, to chroma less the key's */
    float leave[3][4];                    /* from R'G'B' to what the quantiser takes */
    float key[3];
    float spill_weights[2];       /* spill is the first of R'G'B', which are in any order, less these of the others */
    float spill_gains[3];         /* what it adds to each */
    float alpha_gain, alpha_bias; /* from a distance, the spill or a sample of the mask to alpha */
    int32_t mask_bytes;
    uint32_t mask_bits;
} KeyParams;
KERNEL_SIZE(KeyParams, 336)
KERNEL_OFFSET(KeyParams, enter, 192)

#define EXTRACT_COLUMNS 8
#define EXTRACT_ROWS 4

typedef struct ExtractParams {
    SampleGrid alpha; /* with address 0, every sample reads as 0 */
    SampleTarget luma;
    uint32_t mask;
    float gain;
    int32_t luma_block_rows;  /* those below paint chroma */
    int32_t first_fill_block; /* the jobs before it are luma's, and are left out */
    FillParams neutral;
} ExtractParams;
KERNEL_SIZE(ExtractParams, 744)
KERNEL_OFFSET(ExtractParams, neutral, 96)
