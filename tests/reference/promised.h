/* What docs/pictures.md promises of a filter's output, worked out from the input and the options alone. */
#pragma once

#include "planes.h"

/* Checks that `out` has the format, size, matrix, range and siting that `options` ask for, and those of `in` otherwise.
 * Gives a new frame like that, as the target of reference_pass(). Of `options`, which are in a filter's syntax, it
 * reads format, size, out_range, out_color_matrix and out_chroma_loc, and their other names. */
const AVFrame *promised_target(const AVFrame *out, const AVFrame *in, const char *options);

/* reference_pass() to that target, with the default kernel. */
AVFrame *promised_pass(const AVFrame *out, const AVFrame *in, const char *options, PixelFunction *change,
                       const void *context);

/* For a tone mapper, whose defaults are its own. */
#define SDR_OUTPUT "format=nv12:m=bt709:r=tv"
