/* FFmpeg takes every palette for opaque, so it converts pal8 to a format without alpha where it has the choice. */
#pragma once

#include <libavfilter/avfilter.h>

/* For an input of ours, once its link is configured: has that conversion make RGBA instead. */
int keep_palette_alpha(AVFilterLink *input);
