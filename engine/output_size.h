/* The size options of `scale`, and what they come to for an input. */
#pragma once

#include "plugin/filter.h"
#include "video/video.h"

enum { FIT_EXACT, FIT_INSIDE, FIT_AROUND };

typedef struct SizeOptions {
    char *width, *height; /* expressions, or NULL */
    char *size;           /* instead of those */
    int fit;
    int divisor;
    int square_pixels;
} SizeOptions;

/* Refuses bad options, and turns a size into the two expressions. */
int size_options_check(const Filter *filter, SizeOptions *options);

/* Sets the size and aspect ratio of `out`, whose format is set. */
int size_options_apply(const Filter *filter, const SizeOptions *options, const Video *in, Video *out);
