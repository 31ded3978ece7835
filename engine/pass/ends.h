/* What describing a pass (pass.c) and planning it (pass_plan.c) share. */
#pragma once

#include "pass.h"

/* The two ends of a pass. */
typedef struct Ends {
    Image stored; /* the input as it lies in memory */
    Image in;     /* the same samples, at their turned sites */
    Image out;    /* within the bars */
    Image window; /* the same samples, at their sites in the untrimmed picture */
} Ends;

Rect within_bars(const Pass *pass);
Image untrimmed(Image image, const Margins *trim);
void shift_chroma(Image *image, ChromaShift shift);

/* The part of `out` within the bars. Untagged video keeps the matrix that its full height gives it. */
Video written_video(const Pass *pass);

Ends ends_of(const Pass *pass, const GpuPicture *in, const GpuPicture *out);
bool stretches_chroma(const Pass *pass, const Image *in, const Image *out);
PassWork work_between(const Pass *pass, const Image *in, const Image *out);
