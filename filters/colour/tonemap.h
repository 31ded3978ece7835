/* What tonemap_cuvf shares with its twins. */
#pragma once

#include "engine/colour/light_levels.h"
#include "engine/gpu_filter.h"

extern const GpuFilterType tonemap_filter;

/* The level that tonemapx takes for SDR white, and the unit of its peak. */
#define TONEMAPX_WHITE_NITS 203

/* A twin's `own`. */
enum TonemapQuirks {
    HLG_GAMMA_PER_CHANNEL = 1,
    /* The metadata's peak is counted in hundreds of nits, and then used in units of SDR white. */
    PEAK_AS_TONEMAPX = 2,
};

/* Adds what the stock tonemap does to a frame with these tags. A peak of 0 is taken from the levels. The curve's
 * white_nits is the unit of light. */
void colour_steps_as_tonemap(ColourSteps *steps, ToneCurve curve, double desaturation, const Video *tags,
                             const LightLevels *levels);
