/* The formats that the key kernels work on. Those that are not addressable count as the nearest that is. */
#pragma once

#include "video/layout.h"

/* Planes, subsampled pairs of U and V, or four bytes of RGB. */
bool keys_take(const Layout *layout);

/* The format itself if they take it, and otherwise the planar one that holds it. */
enum AVPixelFormat format_for_keys(enum AVPixelFormat format);

/* The same with alpha. The padding of four bytes of RGB becomes that. */
enum AVPixelFormat format_with_alpha(enum AVPixelFormat format);

/* The grey of its depth. */
enum AVPixelFormat grey_format(enum AVPixelFormat format);
