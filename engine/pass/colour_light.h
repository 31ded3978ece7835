/* Colour steps that work on display light. */
#pragma once

#include "colour_steps.h"

/* Where SDR white lies in HDR video (BT.2408). */
#define REFERENCE_WHITE_NITS 203.0

/* What R'G'B' signals mean. */
typedef struct ColourSpace {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    bool gamma_per_channel; /* HLG's system gamma goes on R, G and B each, as zscale has it, and not on luminance */
} ColourSpace;

/* From R'G'B' in one space to the other, with SDR white at 203 nits. What `to` cannot show is clipped. Those that
 * return an int log an error for primaries or a transfer that they do not know. */
int colour_steps_convert(ColourSteps *steps, ColourSpace from, ColourSpace to, Adaptation adaptation, void *log);

/* Light of 1 is SDR's white, and `unit_nits` in HDR. */
int colour_steps_to_light(ColourSteps *steps, ColourSpace space, double unit_nits, void *log);

/* An SDR signal of 0 stands for light of `black`. */
int colour_steps_from_light(ColourSteps *steps, ColourSpace space, double unit_nits, double black, void *log);

int colour_steps_primaries(ColourSteps *steps, enum AVColorPrimaries from, enum AVColorPrimaries to,
                           Adaptation adaptation, void *log);

/* A step that takes the weights of luminance and one more value. The primaries must be known ones. */
ColourStep luma_step(enum ColourOpKind kind, enum AVColorPrimaries primaries, double value);
