/* What HDR metadata says about a video's peak, and the metadata for HDR10 output. */
#pragma once

#include "plugin/filter.h"

/* Some streams carry these only on key frames, or only on the first. In nits, or 0 if unknown. Starts zeroed. */
typedef struct LightLevels {
    double scene, content, mastering;
    enum AVColorTransferCharacteristic transfer;
} LightLevels;

void light_levels_follow(LightLevels *levels, const AVFrame *frame);

/* The most exact that is known, or else 1000. */
double light_levels_peak(const LightLevels *levels);

/* The display that output is mapped for. */
typedef struct Display {
    enum AVColorPrimaries primaries;
    double black_nits, peak_nits;
} Display;

/* Each adds the mastering display, and its peak as MaxCLL. The first belongs in configure. */
int display_describe_on_link(const Display *display, Filter *filter);
int display_describe_on_frame(const Display *display, AVFrame *frame);
