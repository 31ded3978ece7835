/* Facts about frames that FFmpeg versions keep in different places. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>

bool frame_is_interlaced(const AVFrame *frame);

/* Side data that a change of size or position, or of transfer or primaries, makes untrue. */
bool side_data_depends_on_size(enum AVFrameSideDataType type);
bool side_data_depends_on_colour(enum AVFrameSideDataType type);

void frame_drop_side_data(AVFrame *frame, bool (*is_stale)(enum AVFrameSideDataType type));
