/* Where the running FFmpeg's convolution differs from 9.0's. */
#pragma once

#include <stdbool.h>

typedef struct ConvolutionQuirks {
    /* Past the right and the bottom it shows the last pixel again before the mirror image. */
    bool repeats_edge_3x3, repeats_edge;
    bool ignores_rdiv;
} ConvolutionQuirks;

/* Point releases changed these, so they are found by a trial. */
ConvolutionQuirks stock_convolution_quirks(void);
