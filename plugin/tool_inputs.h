/* The files and the CUDA devices that the ffmpeg tool opens, which graphs do not show. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>

/* Called before each file is opened, with NULL, and again once it is. Files count from 0. */
typedef void InputWatcher(int index, const char *url, const AVFormatContext *file);
void tool_watch_inputs(InputWatcher *watcher);

/* NULL past the last. */
const AVFormatContext *tool_input(int index);

/* The stream that feeds one of the tool's sources, or NULL. `file` may be NULL. */
const AVStream *stream_behind(const AVFilterContext *source, int *file);

/* Whether any option of an input is one that `matches`. */
bool tool_input_has(int index, bool (*matches)(const char *argument));

/* From -init_hw_device and -hwaccel, in the order of their making; borrowed. NULL past the last. */
AVBufferRef *tool_cuda_device(int index);
