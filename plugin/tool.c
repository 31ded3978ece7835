#include "tool.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include <libavutil/avstring.h>

static int argument_count;
static char **arguments;
static const void *relay;

/* glibc passes constructors argv. This one runs before the others. */
__attribute__((constructor(101))) static void keep_command_line(int argc, char **argv)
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

char *const *tool_arguments(void)
{
    static char *const none[] = {NULL};
    return running_in_tool() && argument_count ? arguments + 1 : none;
}

bool is_tool_option(const char *argument, const char *names)
{
    char name[32];
    if (*argument++ != '-')
        return false;
    argument += *argument == '/'; /* the value is in a file */
    snprintf(name, sizeof(name), "%.*s", (int)strcspn(argument, ":"), argument);
    return *name && av_match_list(name, names, ',');
}

bool tool_has_option(const char *names)
{
    char *const *argument = tool_arguments();
    while (*argument && !is_tool_option(*argument, names))
        argument++;
    return *argument;
}

void tool_calls_come_through(const void *address)
{
    relay = address;
}

bool is_called_by_tool(const void *return_address)
{
    Dl_info caller;
    Dl_info program;
    Dl_info self;
    Dl_info relayer;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the entry point is given as a number
    return running_in_tool() && dladdr((void *)getauxval(AT_ENTRY), &program) && dladdr(return_address, &caller) &&
           dladdr(&argument_count, &self) && self.dli_fbase != program.dli_fbase &&
           (caller.dli_fbase == program.dli_fbase ||
            (relay && dladdr(relay, &relayer) && caller.dli_fbase == relayer.dli_fbase));
}

bool may_be_replaced(const AVFilterContext *context)
{
    const char *name = context->name ? context->name : "";
    return running_in_tool() || av_strstart(name, "Parsed_", NULL) || av_strstart(name, "auto_", NULL) ||
           strchr(name, '@');
}

bool is_inserted_conversion(const AVFilterContext *context)
{
    return context->name && av_strstart(context->name, "auto_scale", NULL);
}

bool switch_is_on(const char *name, bool if_unset)
{
    const char *value = getenv(name);
    return value && *value ? strcmp(value, "0") != 0 : if_unset;
}
