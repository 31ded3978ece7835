/* The faster blend kernel, for large overlays in the common formats. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/stream.h"
#include "kernels/compose/blend.h"

/* Overlays that cover fewer pixels are left to the general kernel, whose threads finish sooner. Tests change it. */
extern int wide_blend_least_pixels;

bool wide_blend_suits(const BlendParams *blend, const Image *overlay, const Image *main);

int wide_blend_launch(GpuStream *stream, const BlendParams *blend, const Image *overlay, const Image *main);
