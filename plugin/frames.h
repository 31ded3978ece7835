/* Facts about frames that FFmpeg versions keep in different places. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include <libavutil/avutil.h>
#include <libavutil/frame.h>

#define FRAMES_HAVE_DURATION (LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 30, 100))
#define FRAME_ALPHA_MODE_VERSION AV_VERSION_INT(60, 11, 100) /* the frames of 8.0 end before it */
#define FRAMES_HAVE_ALPHA_MODE (LIBAVUTIL_VERSION_INT >= FRAME_ALPHA_MODE_VERSION)

/* In the link's time base, or 0 if unknown. */
static inline int64_t frame_get_duration(const AVFrame *frame)
{
#if FRAMES_HAVE_DURATION
    return frame->duration;
#else
    (void)frame;
    return 0;
#endif
}

static inline void frame_set_timing(AVFrame *frame, int64_t pts, int64_t duration)
{
    frame->pts = pts;
#if FRAMES_HAVE_DURATION
    frame->duration = duration;
#else
    (void)duration;
#endif
#if FRAMES_HAVE_DURATION && LIBAVUTIL_VERSION_MAJOR < 59
    /* FFmpeg 6 has an older field too, which wins as the frame is sent. */
    AV_NOWARN_DEPRECATED(frame->pkt_duration = duration;)
#endif
}

static inline bool frame_is_premultiplied(const AVFrame *frame)
{
#if FRAMES_HAVE_ALPHA_MODE
    return avutil_version() >= FRAME_ALPHA_MODE_VERSION && frame->alpha_mode == AVALPHA_MODE_PREMULTIPLIED;
#else
    (void)frame;
    return false;
#endif
}

/* Before FFmpeg 8.1, frames have no such tag. */
static inline void frame_set_straight_alpha(AVFrame *frame)
{
#if FRAMES_HAVE_ALPHA_MODE
    if (avutil_version() >= FRAME_ALPHA_MODE_VERSION)
        frame->alpha_mode = AVALPHA_MODE_STRAIGHT;
#else
    (void)frame;
#endif
}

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

bool frame_is_interlaced(const AVFrame *frame);
bool frame_is_top_first(const AVFrame *frame);
void frame_set_fields(AVFrame *frame, bool interlaced, bool top_first);

/* Side data that a change of size or position, or of transfer or primaries, makes untrue. */
bool side_data_depends_on_size(enum AVFrameSideDataType type);
bool side_data_depends_on_colour(enum AVFrameSideDataType type);

/* What stock filters that change colours drop, from FFmpeg 8.0 on. */
bool side_data_stock_drops_with_colour(enum AVFrameSideDataType type);

void frame_drop_side_data(AVFrame *frame, bool (*is_stale)(enum AVFrameSideDataType type));
