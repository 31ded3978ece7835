/* The blend kernel for large overlays on aligned 4:2:0 without alpha. Each thread has a tile of two rows. */
#pragma once

#include "blend.h"

#define WIDE_BLEND_COLUMNS 8 /* of a tile; tiles start on multiples of this in the main picture */
#define WIDE_BLEND_THREADS_X 32
#define WIDE_BLEND_THREADS_Y 4

/* PQ is a polynomial here, good to 0.04 codes of 10 bits up to that share of the peak, which is just above SDR white.
 * It takes light times the scale. */
#define WIDE_BLEND_PQ_DEPTH 10
#define WIDE_BLEND_PQ_REACH 0.021F
#define WIDE_BLEND_PQ_SCALE 4194304.0F

typedef struct WideBlendParams {
    BlendParams blend;   /* with the opacity folded into the gains of alpha, and of premultiplied colours */
    float gains[3][3];   /* those of `leave`, to the main picture's stored values */
    float main_zero[3];  /* its stored values of black */
    uint32_t alpha_bits; /* of a word of the overlay: with none of them set it changes nothing; 0 if that is not so */
    int32_t aligned;     /* the overlay's rows can be read a tile at a time */
    int32_t opaque;      /* nothing shows through */
    int32_t unused;
} WideBlendParams;
KERNEL_SIZE(WideBlendParams, 464)
