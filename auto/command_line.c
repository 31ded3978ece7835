#include "command_line.h"

#include <string.h>

#include <libavutil/avstring.h>

#include "plugin/tool.h"

/* The tool's options that take no value. Each may also start with "no". */
#define SWITCHES                                                                                                       \
    "y,n,an,vn,sn,dn,re,stdin,stats,report,hide_banner,shortest,copyts,copyinkf,start_at_zero,accurate_seek,bitexact," \
    "xerror,benchmark,benchmark_all,dump,hex,debug_ts,autorotate,autoscale,force_fps,find_stream_info,ignore_unknown," \
    "copy_unknown,recast_media,auto_conversion_filters,display_hflip,display_vflip,fix_sub_duration,"                  \
    "fix_sub_duration_heartbeat,print_graphs,vstats,psnr,qphist"

bool names_output(const char *argument)
{
    return *argument != '-' || !argument[1];
}

bool option_takes_value(const char *argument)
{
    const char *name = argument + 1;
    av_strstart(name, "no", &name);
    return !is_tool_option(argument, SWITCHES) && !av_match_list(name, SWITCHES, ',');
}

bool is_graph_option(const char *argument)
{
    return is_tool_option(argument, "vf,filter,filter_complex,lavfi");
}

bool command_has_graph_file(void)
{
    bool found = tool_has_option("filter_script,filter_complex_script");
    for (char *const *argument = tool_arguments(); *argument; argument++)
        found |= is_graph_option(*argument) && (*argument)[1] == '/';
    return found;
}

bool outputs_are_discarded(void)
{
    /* Presets and targets may name an encoder, and a loopback decoder reads an output. */
    bool all = running_in_tool() && !tool_has_option("dec,pre,vpre,fpre,target");
    bool is_null = false;
    bool encodes = false;
    for (char *const *argument = tool_arguments(); *argument; argument++) {
        const bool is_output = names_output(*argument);
        all &= !is_output || (is_null && !encodes);
        if (is_output || !strcmp(*argument, "-i"))
            is_null = encodes = false;
        if (is_output || !option_takes_value(*argument) || !argument[1])
            continue;
        is_null = strcmp(*argument, "-f") ? is_null : !strcmp(argument[1], "null");
        encodes |= is_tool_option(*argument, "c,codec,vcodec");
        argument++;
    }
    return all;
}
