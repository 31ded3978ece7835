/* Colour steps from one matrix, transfer and set of primaries to another, as zscale goes: light that is too bright for
 * the output stays so until it is written. */
#pragma once

#include "engine/pass/colour_steps.h"

/* Tags that must be known ones if they are to be converted. An untagged transfer is BT.1886. */
typedef struct Colours {
    enum AVColorSpace matrix;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorPrimaries primaries;
} Colours;

typedef struct Recoding {
    Colours from, to;
    double white_nits;      /* the level in HDR that is SDR's white, and 1 in linear light */
    bool gamma_per_channel; /* HLG's system gamma goes on R, G and B each, and not on luminance */
    double top_light;       /* if not 0, light is clipped to this before BT.1886 or sRGB codes it */
    bool is_coarse;         /* smaller tables will do, which are faster */
} Recoding;

/* The colours of a video. Untagged primaries are BT.2020's for HDR or that matrix, and otherwise BT.709's. */
Colours colours_of(const Video *video);

/* A recoding is these two in turn. Between them is linear light in the primaries of `to`, if the way leads there, and
 * otherwise R'G'B'. They log an error for tags that they do not know. */
int colour_steps_decode(ColourSteps *steps, const Recoding *recoding, void *log);
int colour_steps_encode(ColourSteps *steps, const Recoding *recoding, void *log);
