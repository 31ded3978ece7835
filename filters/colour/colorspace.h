/* What colorspace_cuvf shares with its twin. */
#pragma once

#include "engine/colour/colour_tags.h"

enum System { NO_SYSTEM, BT470M, BT470BG, BT601_525, BT601_625, BT709, SMPTE170M, SMPTE240M, BT2020 };

typedef struct Tags {
    int matrix, primaries, transfer;
} Tags;

typedef struct Side {
    int system, range;
    Tags tags;
} Side;

typedef struct Colorspace {
    PassFilter base;
    Side in, out;
    enum AVPixelFormat format;
    int fast, dither, adaptation, clips;
    Retagging retagging;
} Colorspace;

extern const AVOption colorspace_options[];

/* What the options say of one side, with `fallback` where they say nothing. */
Tags tags_of_side(const Side *side, Tags fallback);
