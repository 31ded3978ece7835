/* The colour steps of a pass. They start and end with R'G'B' signals of 0 to 1; light is in units of SDR white. */
#pragma once

#include <libavutil/pixfmt.h>

#include "filters/maths/tone_curve.h"
#include "hwctx/memory.h"
#include "kernels/colour.h"

#define PASS_MAX_STEPS 6

typedef enum ColourStepKind {
    STEP_TO_LIGHT,   /* transfer, primaries; level is the nits of SDR white */
    STEP_PRIMARIES,  /* from primaries to target; colours outside keep their hue and luminance and lose saturation */
    STEP_DESATURATE, /* primaries; luminance above level turns towards grey */
    STEP_TONE,       /* curve, on the largest component; the others keep their ratio to it */
    STEP_FROM_LIGHT, /* transfer, an SDR one; the light is from 0 to 1, as STEP_TONE leaves it */
} ColourStepKind;

/* There is no padding, so two compare as bytes. */
typedef struct ColourStep {
    ColourStepKind kind;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorPrimaries primaries, target;
    double level;
    ToneCurve curve;
} ColourStep;

typedef struct ColourSteps {
    int64_t count;
    ColourStep at[PASS_MAX_STEPS];
} ColourSteps;

/* Steps as the kernel runs them, kept from frame to frame. Starts zeroed. */
typedef struct ColourProgram {
    ColourSteps source;
    ColourOp ops[COLOUR_MAX_OPS];
    int op_count;
    GpuBuffer tables[COLOUR_MAX_OPS];
} ColourProgram;

/* Does nothing if the steps are those of the last call. Needs the context to be current. */
int colour_program_update(ColourProgram *program, GpuStream *stream, const ColourSteps *steps);
void colour_program_free(ColourProgram *program, GpuStream *stream);
