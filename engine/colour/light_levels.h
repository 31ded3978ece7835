/* What HDR metadata says about a video's peak. */
#pragma once

#include <libavutil/frame.h>

/* Some streams carry these only on key frames, or only on the first. In nits, or 0 if unknown. Starts zeroed. */
typedef struct LightLevels {
    double scene, content, mastering;
    enum AVColorTransferCharacteristic transfer;
} LightLevels;

void light_levels_follow(LightLevels *levels, const AVFrame *frame);

/* The most exact that is known, or else 1000. */
double light_levels_peak(const LightLevels *levels);
