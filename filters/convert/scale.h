/* What scale_cuvf shares with its twin. */
#pragma once

#include "engine/output_size.h"
#include "engine/pass_filter.h"

#define FROM_FLAGS (-1)
#define FROM_FRAME (-1)

typedef struct Scale {
    PassFilter base;
    SizeOptions size;
    char *flags;
    int algorithm;
    int interlaced;
    enum AVPixelFormat format;
    int in_matrix, out_matrix, in_range, out_range, in_siting, out_siting;
    int dither;
    ResampleKernel kernel;
} Scale;

extern const AVOption scale_options[];

/* PassOps.init. */
int scale_init(void *state, PassOutput *output);
