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

/* What the expressions come to, before a negative side or the fit is worked out. */
int size_options_evaluate(const Filter *filter, const SizeOptions *options, const Video *in, const Video *out,
                          int64_t sides[2]);

/* Sets the size and aspect ratio of `out` from those. */
int size_options_fit(const Filter *filter, const SizeOptions *options, const int64_t asked[2], const Video *in,
                     Video *out);

/* Both steps. The format of `out` is set. */
int size_options_apply(const Filter *filter, const SizeOptions *options, const Video *in, Video *out);
