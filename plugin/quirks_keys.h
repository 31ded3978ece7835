/* Where the running FFmpeg's keys and masks differ from 9.0's. */
#pragma once

#include <libavfilter/avfilter.h>

#include "frames.h"

/* From FFmpeg 7.0, alphaextract tags its output as full range, and alphamerge warns of a mask that is not. */
#define STOCK_KNOWS_MASKS_ARE_FULL_RANGE (avfilter_version() >= AV_VERSION_INT(10, 0, 0))

/* Before FFmpeg 8.1, frames have no such tag. */
static inline void frame_set_straight_alpha(AVFrame *frame)
{
#if FRAMES_HAVE_ALPHA_MODE
    if (avutil_version() >= FRAME_ALPHA_MODE_VERSION)
        frame->alpha_mode = AVALPHA_MODE_STRAIGHT;
#else
    (void)frame;
#endif
}
