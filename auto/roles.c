#include "roles.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "hwctx/device.h"
#include "plugin/descriptor.h"
#include "plugin/neighbours.h"
#include "plugin/tool.h"

static bool is_one_of(const AVFilterContext *context, const char *names)
{
    return !our_filter(context) && av_match_name(context->filter->name, names);
}

static bool is_stock_cuda_filter(const AVFilterContext *context)
{
    const char *suffix = strrchr(context->filter->name, '_');
    return suffix && av_match_name(suffix, "_cuda,_npp");
}

bool has_video_input(const AVFilterContext *context)
{
    return context->nb_inputs && context->inputs[0] && context->inputs[0]->type == AVMEDIA_TYPE_VIDEO;
}

static bool selects_without_looking(const AVFilterContext *context)
{
    uint8_t *expression = NULL;
    const bool is_blind = is_one_of(context, "select") && av_opt_get(context->priv, "expr", 0, &expression) >= 0 &&
                          !strstr((const char *)expression, "scene");
    av_free(expression);
    return is_blind;
}

bool passes_frames_on(const AVFilterContext *context)
{
    return selects_without_looking(context) ||
           is_one_of(context, "null,format,noformat,fps,framestep,split,trim,loop,fifo,realtime,setpts,settb,setsar,"
                              "setdar,setparams,setrange,setfield,sendcmd,zmq,metadata,sidedata");
}

bool may_be_replaced(const AVFilterContext *context)
{
    const char *name = context->name ? context->name : "";
    return running_in_tool() || av_strstart(name, "Parsed_", NULL) || av_strstart(name, "auto_", NULL) ||
           strchr(name, '@');
}

bool needs_cuda_frames(const AVFilterContext *context)
{
    return is_one_of(context, "hwdownload") || (is_stock_cuda_filter(context) && !is_one_of(context, "hwupload_cuda"));
}

bool takes_cuda_frames(const AVFilterContext *context)
{
    return our_filter(context) || needs_cuda_frames(context) || is_one_of(context, "hwmap,hwupload,nullsink");
}

bool makes_cuda_frames(const AVFilterContext *context)
{
    const Filter *filter = our_filter(context);
    if (filter)
        return filter->type && !(filter->type->flags & FILTER_SOFTWARE_OUTPUT);
    if (is_one_of(context, "buffer"))
        return format_option(context, "pix_fmt") == AV_PIX_FMT_CUDA;
    if (is_one_of(context, "hwupload"))
        return gpu_device_is_cuda(context->hw_device_ctx);
    return is_stock_cuda_filter(context);
}

enum AVPixelFormat first_listed_format(const AVFilterContext *context)
{
    return is_one_of(context, "format") ? format_option(context, "pix_fmts") : AV_PIX_FMT_NONE;
}

bool is_cuda_format_filter(const AVFilterContext *context)
{
    return first_listed_format(context) == AV_PIX_FMT_CUDA;
}
