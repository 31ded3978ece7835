/* Asks the running FFmpeg what its own filter makes of a picture. */
#pragma once

#include <libavutil/frame.h>

/* Replaces a full-range RGB frame by the stock filter's output for it. It needs FFmpeg 7.0. */
int stock_filter_rgb_frame(const char *name, const char *arguments, AVFrame *frame);
