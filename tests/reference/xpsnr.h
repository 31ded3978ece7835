#pragma once

#include <libavutil/frame.h>

/* XPSNR in dB for each component: Y, U, V or R, G, B. `originals` are this frame and the two before it, where NULL is
 * black. `order` is that of the difference in time, 1 or 2. */
void reference_xpsnr(const AVFrame *const originals[3], const AVFrame *copy, int order, double decibels[3]);
