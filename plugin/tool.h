/* What the graph does not show about the ffmpeg tool. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

bool running_in_tool(void);

/* Whether the command line turns a switch off, for any file or stream: -noNAME or -NAME 0. */
bool tool_turns_off(const char *name);

/* Only in the tool does a sink's name stand for one encoder throughout the process. */
bool is_tool_output(const AVFilterContext *sink);
