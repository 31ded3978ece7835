/* A pairing that adds turns before and after the frames of one input. The filter needs WAITS_TO_BE_ASKED. */
#pragma once

#include "engine/gpu_filter.h"

enum { AT_START, AT_STOP };
enum { PAD_WITH_COLOUR, PAD_WITH_CLONES };

/* The head of the filter's state. Arrays are by end. */
typedef struct Padder {
    GpuFilter gpu;

    /* The filter sets these. */
    int modes[2];
    int64_t counts[2]; /* negative for no end */
    int64_t step;      /* from one added frame to the next */
    Video video;       /* of the latest frame; where there is none to show, a turn gets an unpainted one like it */

    /* What the present turn is for. */
    enum { SHOWS_FRAME, SHOWS_CLONE, SHOWS_COLOUR } shows;

    int64_t added[2];
    int64_t time; /* of the next added frame, and so in between the input's delay */
    int64_t last_pts, last_duration;
    bool frame_is_due, input_is_over;
} Padder;

extern const Pairing pairing_padded;
