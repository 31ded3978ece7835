/* Colour steps that bring light into the range of an output. */
#pragma once

#include "colour_light.h"

#define DEFAULT_PEAK_NITS 1000

/* What the curve is applied to. */
typedef enum ToneMode { TONE_BY_MAX, TONE_BY_RGB, TONE_BY_LUMINANCE, TONE_BY_INTENSITY } ToneMode;

typedef struct ToneMapping {
    ToneCurve curve; /* its white_nits is the unit of light */
    ToneMode mode;
    bool measures_peak;  /* on the GPU, in place of the curve's own */
    double desaturation; /* luminance above this turns towards grey; 0 for never */
    bool clips_gamut;    /* each component on its own, in place of keeping the hue */
} ToneMapping;

/* From light in some primaries to the R'G'B' of `to`. */
int colour_steps_tone_map(ColourSteps *steps, enum AVColorPrimaries from, ColourSpace to, const ToneMapping *mapping,
                          void *log);

/* colour_steps_convert(), except that HDR is tone mapped into SDR as tonemap_cuvf does by default. */
int colour_steps_adapt(ColourSteps *steps, ColourSpace from, ColourSpace to, void *log);
