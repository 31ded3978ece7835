/* What the filters that adjust luma and chroma codes share. */
#pragma once

#include "engine/expression.h"
#include "engine/pass_filter.h"

/* Codes are fractions of the highest. Their twins count in those of 8 bits, whatever the depth. */
typedef struct Codes {
    Video video;
    double full_scale; /* code 255 of 8 bits */
    double neutral;    /* no chroma */
} Codes;

/* The video's own codes, or for RGB those of limited-range YUV. */
Codes codes_to_adjust(const Video *video);

/* Adds a map of the codes, clipped, and then `curve` unless that is NULL. Adds nothing if that changes nothing. */
void adjust_codes(ColourSteps *steps, const Codes *codes, Affine map, const ColourStep *curve);

/* An expression's value within limits. NaN gives `neutral`. */
double limited_value(const Expression *expression, const Variables *variables, double low, double neutral, double high);
