/* Where the running FFmpeg's filters that choose and gather frames differ from 9.0's, and what its frames say. */
#pragma once

#include <math.h>

#include "frames.h"
#include "quirks.h"

/* From FFmpeg 6.1, tmix rounds a plain mean half up, and mpdecimate has `keep` and prints its count. */
#define STOCK_ROUNDS_MEANS_UP (avfilter_version() >= AV_VERSION_INT(9, 12, 100))
#define STOCK_PRINTS_KEEP_COUNT (avfilter_version() >= AV_VERSION_INT(9, 12, 100))

/* Before FFmpeg 7.0, select's prev_selected_n starts at 0. */
#define STOCK_STARTS_WITH_A_SELECTION (LIBAVFILTER_VERSION_MAJOR < 10)

/* Before FFmpeg 9.0, mpdecimate does not look at a frame that its limits make it keep, and compares later ones with it.
 */
#define STOCK_KEEPS_FRAMES_UNSEEN (LIBAVFILTER_VERSION_MAJOR < 12)

static inline bool frame_is_key(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR >= 59
    return frame->flags & AV_FRAME_FLAG_KEY;
#else
    AV_NOWARN_DEPRECATED(return frame->key_frame;)
#endif
}

/* Where its packet was in the file, or NaN, as always from FFmpeg 8.0 on. */
static inline double frame_position(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR >= 60
    (void)frame;
    return NAN;
#else
    AV_NOWARN_DEPRECATED(return frame->pkt_pos == -1 ? NAN : (double)frame->pkt_pos;)
#endif
}

/* Its view of multi-view video, or NaN, as always before FFmpeg 7.1. */
static inline double frame_view(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(59, 37, 100)
    const AVFrameSideData *view = av_frame_get_side_data(frame, AV_FRAME_DATA_VIEW_ID);
    return view && view->size >= sizeof(int) ? (double)*(const int *)view->data : NAN;
#else
    (void)frame;
    return NAN;
#endif
}
