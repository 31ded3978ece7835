/* What the graph does not show about the ffmpeg tool. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

bool running_in_tool(void);

/* Whether the command line turns a switch off, for any file or stream: -noNAME or -NAME 0. */
bool tool_turns_off(const char *name);

/* The tool's arguments after its name, ending with NULL. Any other program has none. */
char *const *tool_arguments(void);

/* Whether an argument is one of these options, with or without a stream specifier. `names` have commas between. */
bool is_tool_option(const char *argument, const char *names);

/* Whether the command line has one of them. */
bool tool_has_option(const char *names);

/* Whether an interposed function was called by the tool itself, and not by one of its libraries. In a static program
 * that cannot be told, so no call counts. */
bool is_called_by_tool(const void *return_address);

/* Names, by any address in it, a library that passes on the tool's calls, and nobody else's. */
void tool_calls_come_through(const void *address);

/* A program may hold pointers to the filters that it made by hand, so those must not be freed. */
bool may_be_replaced(const AVFilterContext *context);

/* A `scale` that libavfilter added between two filters that share no format. */
bool is_inserted_conversion(const AVFilterContext *context);

/* An environment variable that is 0 for off. */
bool switch_is_on(const char *name, bool if_unset);

/* Only in the tool does a sink's name stand for one encoder throughout the process. */
bool is_tool_output(const AVFilterContext *sink);
