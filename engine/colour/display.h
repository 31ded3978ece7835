/* The display that output is mapped for, and the HDR10 metadata that describes it. */
#pragma once

#include "plugin/filter.h"

typedef struct Display {
    enum AVColorPrimaries primaries;
    double black_nits, peak_nits;
} Display;

/* Each adds the mastering display, and its peak as MaxCLL. The first belongs in configure. */
int display_describe_on_link(const Display *display, Filter *filter);
int display_describe_on_frame(const Display *display, AVFrame *frame);
