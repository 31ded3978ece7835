/* The variables in the expressions of crop_cuvf and pad_cuvf. */
#pragma once

#include <math.h>

#include <libavutil/pixdesc.h>

#include "video/video.h"

/* Those of a size come in pairs, a long and a short name, and a y follows its x. */
enum { IN_W, IN_H = 2, OUT_W = 4, OUT_H = 6, X = 8, Y, A, SAR, DAR, HSUB, VSUB, N, T, VARIABLE_COUNT };
#define STILL_VARIABLES \
    "in_w", "iw", "in_h", "ih", "out_w", "ow", "out_h", "oh", "x", "y", "a", "sar", "dar", "hsub", "vsub"

static inline void set_side(double *values, int variable, double value)
{
    values[variable] = values[variable + 1] = value;
}

/* Whatever does not follow from the input is NaN. */
static inline void variables_reset(double values[VARIABLE_COUNT], const Video *in)
{
    for (int i = 0; i < VARIABLE_COUNT; i++)
        values[i] = NAN;
    set_side(values, IN_W, in->width);
    set_side(values, IN_H, in->height);
    values[A] = (double)in->width / in->height;
    values[SAR] = in->aspect.num ? av_q2d(in->aspect) : 1;
    values[DAR] = values[A] * values[SAR];
    values[HSUB] = 1 << av_pix_fmt_desc_get(in->format)->log2_chroma_w;
    values[VSUB] = 1 << av_pix_fmt_desc_get(in->format)->log2_chroma_h;
}

/* Rounds down to whole chroma samples along axis 0 (x) or 1 (y). */
static inline int whole_chroma(const double *values, int axis, int pixels)
{
    return pixels & -(int)values[HSUB + axis];
}
