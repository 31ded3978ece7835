/* Where the running FFmpeg's palette filters differ from 9.0's. */
#pragma once

#include <libavfilter/avfilter.h>

/* Before FFmpeg 6.0, palettegen and paletteuse measure colours by their sRGB codes. */
#define STOCK_PALETTES_USE_OKLAB (avfilter_version() >= AV_VERSION_INT(9, 0, 0))
