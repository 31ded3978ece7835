/* One frame of a transition between two pictures of the same format, size and colours. */
#pragma once

#include "engine/gpu_filter.h"

/* In the order of the twin's numbers. */
// clang-format off
#define EACH_TRANSITION(X) \
    X(FADE, "fade"), \
    X(WIPE_LEFT, "wipeleft"), X(WIPE_RIGHT, "wiperight"), X(WIPE_UP, "wipeup"), X(WIPE_DOWN, "wipedown"), \
    X(SLIDE_LEFT, "slideleft"), X(SLIDE_RIGHT, "slideright"), X(SLIDE_UP, "slideup"), X(SLIDE_DOWN, "slidedown"), \
    X(CIRCLE_CROP, "circlecrop"), X(RECT_CROP, "rectcrop"), X(DISTANCE, "distance"), \
    X(FADE_BLACK, "fadeblack"), X(FADE_WHITE, "fadewhite"), X(RADIAL, "radial"), \
    X(SMOOTH_LEFT, "smoothleft"), X(SMOOTH_RIGHT, "smoothright"), \
    X(SMOOTH_UP, "smoothup"), X(SMOOTH_DOWN, "smoothdown"), \
    X(CIRCLE_OPEN, "circleopen"), X(CIRCLE_CLOSE, "circleclose"), \
    X(VERT_OPEN, "vertopen"), X(VERT_CLOSE, "vertclose"), X(HORZ_OPEN, "horzopen"), X(HORZ_CLOSE, "horzclose"), \
    X(DISSOLVE, "dissolve"), X(PIXELIZE, "pixelize"), \
    X(DIAG_TL, "diagtl"), X(DIAG_TR, "diagtr"), X(DIAG_BL, "diagbl"), X(DIAG_BR, "diagbr"), \
    X(HL_SLICE, "hlslice"), X(HR_SLICE, "hrslice"), X(VU_SLICE, "vuslice"), X(VD_SLICE, "vdslice"), \
    X(H_BLUR, "hblur"), X(FADE_GRAYS, "fadegrays"), \
    X(WIPE_TL, "wipetl"), X(WIPE_TR, "wipetr"), X(WIPE_BL, "wipebl"), X(WIPE_BR, "wipebr"), \
    X(SQUEEZE_H, "squeezeh"), X(SQUEEZE_V, "squeezev"), X(ZOOM_IN, "zoomin"), \
    X(FADE_FAST, "fadefast"), X(FADE_SLOW, "fadeslow"), \
    X(HL_WIND, "hlwind"), X(HR_WIND, "hrwind"), X(VU_WIND, "vuwind"), X(VD_WIND, "vdwind"), \
    X(COVER_LEFT, "coverleft"), X(COVER_RIGHT, "coverright"), X(COVER_UP, "coverup"), X(COVER_DOWN, "coverdown"), \
    X(REVEAL_LEFT, "revealleft"), X(REVEAL_RIGHT, "revealright"), \
    X(REVEAL_UP, "revealup"), X(REVEAL_DOWN, "revealdown")
// clang-format on

#define TRANSITION_NUMBER(number, name) number
typedef enum Transition { EACH_TRANSITION(TRANSITION_NUMBER), TRANSITION_COUNT } Transition;

/* What one transition keeps from frame to frame. Starts zeroed. */
typedef struct ShapeTables {
    GpuBuffer buffer;
    enum AVPixelFormat format;
    int width, height;
} ShapeTables;

typedef struct TransitionFrame {
    GpuFilter *gpu;
    Transition transition;
    float remaining;          /* falls from 1, for all of the first picture, to 0 */
    Image sources[2], target; /* all are aligned */
    Video video;
    ShapeTables *tables;
} TransitionFrame;

/* Queues the work. */
int transition_run(const TransitionFrame *frame);
