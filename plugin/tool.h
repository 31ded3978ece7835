/* What the graph does not show about the ffmpeg tool. */
#pragma once

#include <stdbool.h>

bool running_in_tool(void);

/* Whether the command line turns a switch off, for any file or stream: -noNAME or -NAME 0. */
bool tool_turns_off(const char *name);
