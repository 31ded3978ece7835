#include "tool.h"

#include <errno.h>
#include <string.h>

#include <libavutil/avstring.h>

static int argument_count;
static char **arguments;

/* glibc passes constructors argv. */
__attribute__((constructor)) static void keep_command_line(int argc, char **argv)
{
    argument_count = argc;
    arguments = argv;
}

bool running_in_tool(void)
{
    return av_strstart(program_invocation_short_name, "ffmpeg", NULL);
}

bool is_tool_output(const AVFilterContext *sink)
{
    return running_in_tool() && sink->name && av_strstart(sink->name, "out_", NULL);
}

static bool is_option(const char *argument, const char *prefix, const char *name)
{
    const char *rest;
    return av_strstart(argument, prefix, &rest) && av_strstart(rest, name, &rest) && (!*rest || *rest == ':');
}

bool tool_turns_off(const char *name)
{
    for (int i = 1; running_in_tool() && i + 1 < argument_count; i++) {
        if (is_option(arguments[i], "-no", name) ||
            (is_option(arguments[i], "-", name) && !strcmp(arguments[i + 1], "0")))
            return true;
    }
    return false;
}
