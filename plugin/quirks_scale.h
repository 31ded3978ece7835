/* Where the running FFmpeg's scale and zscale differ from 9.0's. */
#pragma once

#include <math.h>

#include <libavutil/cpu.h>

#include "quirks.h"

#ifdef __x86_64__
#define ARCH_IS_X86 1
#else
#define ARCH_IS_X86 0
#endif

/* Before FFmpeg 6.0, scale cuts param0 and param1 to whole numbers. */
#define STOCK_TRUNCATES_KERNEL_PARAMS (LIBAVFILTER_VERSION_MAJOR < 9)

/* From FFmpeg 7.1, scale's n starts at 1, and a chroma position counts only along an axis that is subsampled. */
#define STOCK_SCALE_COUNTS_FROM_ONE (avfilter_version() >= AV_VERSION_INT(10, 4, 0))
#define STOCK_PLACES_ONLY_SUBSAMPLED_CHROMA (avfilter_version() >= AV_VERSION_INT(10, 4, 0))

/* From FFmpeg 8.1, zscale multiplies colours by alpha while it works. */
#define STOCK_ZSCALE_PREMULTIPLIES (avfilter_version() >= AV_VERSION_INT(11, 14, 0))

/* On a CPU with AVX-512, zscale's approximate SDR curves end at twice white. Elsewhere they go on. */
#define STOCK_ZSCALE_TOP_LIGHT (av_get_cpu_flags() & AV_CPU_FLAG_AVX512 && ARCH_IS_X86 ? 2 : 0)

/* Where the frame's packet was in its file, or NaN. From FFmpeg 8.0, frames do not say. */
static inline double frame_file_position(const AVFrame *frame)
{
    int64_t position = -1;
#if LIBAVUTIL_VERSION_MAJOR < 60
    AV_NOWARN_DEPRECATED(position = frame->pkt_pos;)
#else
    (void)frame;
#endif
    return position < 0 ? NAN : (double)position;
}
