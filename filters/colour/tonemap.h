/* What tonemap_cuvf shares with its twins. */
#pragma once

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
