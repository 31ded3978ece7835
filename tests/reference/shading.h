/* The per-pixel level of kernel_cuvf, as docs/filters/kernel.md describes it, between frames of one size. */
#pragma once

#include "planes.h"

/* `change` gets R'G'B'. */
AVFrame *reference_shading(const AVFrame *in, const AVFrame *like, PixelFunction *change, const void *context);

/* Linear interpolation at a position in pixels, where whole numbers are their centres. */
double plane_between(const Plane *plane, double x, double y);
