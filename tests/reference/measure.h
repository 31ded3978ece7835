/* Quality scores of one component, in double precision. */
#pragma once

#include <libavutil/frame.h>

double reference_squared_error(const AVFrame *a, const AVFrame *b, int component);
double reference_absolute_error(const AVFrame *a, const AVFrame *b, int component);
double reference_ssim(const AVFrame *a, const AVFrame *b, int component);
