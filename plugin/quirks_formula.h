#pragma once

#include <libavfilter/avfilter.h>

/* Before FFmpeg 7.1, geq's bilinear reads stop short of the last row and column. */
#define STOCK_GEQ_STOPS_SHORT (avfilter_version() < AV_VERSION_INT(10, 4, 0))
