/* Outputs that are made row by row: woven from two frames, or with a field made up. */
#pragma once

#include "field_filter.h"
#include "kernels/fields/fields.h"

/* Output row y is row y * step + offset of frames[y % 2]. */
typedef struct Weave {
    const AVFrame *frames[2];
    int step, offset; /* a step of 2 halves the height, rounding up */
    enum Lowpass lowpass;
} Weave;

/* Adds such an output, with the properties of `like`. */
int turn_weave(Turn *turn, const Weave *weave, const AVFrame *like, AVFrame **output);

typedef enum Deinterlacer { YADIF, BWDIF } Deinterlacer;

/* Adds an output for each of the fields in `params`, whose planes it fills in. It reads the turns on each side. */
int turn_deinterlace(Turn *turn, Deinterlacer method, DeinterlaceParams *params);
