/* The size options of `scale`, and what they come to for an input. */
#pragma once

#include "expression.h"

enum { FIT_EXACT, FIT_INSIDE, FIT_AROUND };

/* The stock filter whose variables the expressions have. */
typedef enum SizeRules {
    SIZE_AS_SCALE,  /* the input's, and ref_w and the like for a reference */
    SIZE_AS_ZSCALE, /* only the input's, and no time */
    /* iw, n and the like are the reference's, and so are the size that 0 stands for and the shape that is kept. The
     * input has main_w and the like. */
    SIZE_AS_SCALE2REF,
} SizeRules;

/* A frame's place in its stream. All are 0 before the first. */
typedef struct Moment {
    double n, t, pos;
} Moment;

/* Starts zeroed. */
typedef struct SizeOptions {
    char *width, *height; /* expressions, or NULL */
    char *size;           /* instead of those */
    int fit;
    int divisor;
    int square_pixels;
    int per_frame; /* the expressions may use time */
    SizeRules rules;

    /* The filter keeps these up to date, where they are used. */
    Video reference;
    Moment moment, reference_moment;

    /* size_options_check() sets the rest. */
    Expression sides[2];
    bool uses_reference, uses_time;
} SizeOptions;

/* Parses the options, and refuses bad ones. */
int size_options_check(const Filter *filter, SizeOptions *options);

/* Whether a word of the text is one of a reference's variables. */
bool size_names_reference(const char *text);

/* All but the options' own texts. */
void size_options_free(SizeOptions *options);

/* What the expressions come to, before a negative side or the fit is worked out. */
int size_options_evaluate(const Filter *filter, const SizeOptions *options, const Video *in, const Video *out,
                          int64_t sides[2]);

/* Sets the size and aspect ratio of `out` from those. */
int size_options_fit(const Filter *filter, const SizeOptions *options, const int64_t asked[2], const Video *in,
                     Video *out);

/* Of a picture that is resized, with no change of shape on the screen. */
AVRational resized_aspect(const Video *in, const Video *out);

/* Both steps. The format of `out` is set. */
int size_options_apply(const Filter *filter, const SizeOptions *options, const Video *in, Video *out);
