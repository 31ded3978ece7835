#include "roles.h"

#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "hwctx/device.h"
#include "plugin/descriptor.h"
#include "plugin/neighbours.h"
#include "plugin/stock.h"
#include "plugin/written_options.h"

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

/* Or 0 if it has no such option. */
static int64_t integer_option(const AVFilterContext *context, const char *name)
{
    int64_t value = 0;
    av_opt_get_int(context->priv, name, 0, &value);
    return value;
}

static bool selects_without_looking(const AVFilterContext *context)
{
    uint8_t *expression = NULL;
    const bool is_blind = is_one_of(context, "select") && av_opt_get(context->priv, "expr", 0, &expression) >= 0 &&
                          !strstr((const char *)expression, "scene");
    av_free(expression);
    return is_blind;
}

/* The filter's padding is in frames or in time, and is drawn unless its mode is to repeat. */
static bool draws_padding(const AVFilterContext *context, const char *frames, const char *time, const char *mode)
{
    return (integer_option(context, frames) || integer_option(context, time)) && !integer_option(context, mode);
}

static bool only_repeats_ends(const AVFilterContext *context)
{
    return is_one_of(context, "tpad") && !draws_padding(context, "start", "start_duration", "start_mode") &&
           !draws_padding(context, "stop", "stop_duration", "stop_mode");
}

bool passes_frames_on(const AVFilterContext *context)
{
    return has_video_input(context) &&
           (selects_without_looking(context) || only_repeats_ends(context) ||
            is_one_of(context,
                      "addroi,bench,concat,cue,dejudder,fifo,format,fps,framestep,freezeframes,fsync,interleave,"
                      "latency,loop,metadata,noformat,null,random,realtime,reverse,segment,sendcmd,setdar,"
                      "setfield,setparams,setpts,setrange,setsar,settb,shuffleframes,sidedata,split,"
                      "streamselect,trim,vfrdet,zmq"));
}

int64_t frames_held_by(const AVFilterContext *context)
{
    if (is_one_of(context, "reverse,cue"))
        return INT64_MAX;
    return is_one_of(context, "loop")     ? integer_option(context, "size")
           : is_one_of(context, "random") ? integer_option(context, "frames")
                                          : 0;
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

unsigned listed_formats(const AVFilterContext *context)
{
    StockSettings settings = {0};
    unsigned kinds = 0;
    if (is_one_of(context, "format") && written_options_read(context, NULL, &settings) >= 0) {
        const char *list = setting_given(&settings, "pix_fmts");
        if (list && av_match_list("cuda", list, '|'))
            kinds |= LISTS_CUDA;
        if (list && strcmp(list, "cuda") != 0)
            kinds |= LISTS_SOFTWARE;
    }
    settings_clear(&settings);
    return kinds;
}

bool sink_takes_cuda(const AVFilterContext *sink)
{
    const AVFilterContext *context = sink;
    do
        context = context->inputs[0]->src;
    while (is_one_of(context, "trim"));
    return is_stock_filter(sink, "buffersink") && listed_formats(context) & LISTS_CUDA;
}
