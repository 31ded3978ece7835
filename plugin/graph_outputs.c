#include "graph_outputs.h"

#include <pthread.h>
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "hwctx/picture.h"
#include "neighbours.h"
#include "registry.h"
#include "relink.h"
#include "stock.h"
#include "tool.h"

#define MAX_REMEMBERED 256

typedef struct FirstOutput {
    char sink_name[32];
    int width, height;
    enum AVPixelFormat format;
    enum AVPixelFormat stock_format; /* what those CUDA frames stand for */
} FirstOutput;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FirstOutput first_outputs[MAX_REMEMBERED];
static int first_output_count;

static const FirstOutput *first_output_of(const AVFilterContext *sink)
{
    const FirstOutput *found = NULL;
    pthread_mutex_lock(&lock);
    for (int i = 0; is_tool_output(sink) && i < first_output_count; i++) {
        if (!strcmp(first_outputs[i].sink_name, sink->name))
            found = &first_outputs[i];
    }
    pthread_mutex_unlock(&lock);
    return found;
}

enum AVPixelFormat graph_output_first_format(const AVFilterContext *sink)
{
    return first_output_of(sink) ? first_output_of(sink)->stock_format : AV_PIX_FMT_NONE;
}

void graph_output_remember(AVFilterContext *sink, enum AVPixelFormat stock_format)
{
    const AVBufferRef *frames = av_buffersink_get_hw_frames_ctx(sink);
    if (!frames || !is_tool_output(sink) || first_output_of(sink))
        return;
    pthread_mutex_lock(&lock);
    if (first_output_count < MAX_REMEMBERED) {
        FirstOutput *output = &first_outputs[first_output_count++];
        *output = (FirstOutput){.width = av_buffersink_get_w(sink),
                                .height = av_buffersink_get_h(sink),
                                .format = gpu_frames_format(frames),
                                .stock_format = stock_format};
        if (stock_format == AV_PIX_FMT_NONE)
            output->stock_format = output->format;
        av_strlcpy(output->sink_name, sink->name, sizeof(output->sink_name));
    }
    pthread_mutex_unlock(&lock);
}

/* Appends ":name=value" if a stock filter's option is set. Returns whether it is. */
static bool copy_option(AVFilterContext *from, const char *name, char *arguments, size_t size)
{
    uint8_t *value = NULL;
    const bool set = av_opt_get(from->priv, name, 0, &value) >= 0 && value && *value;
    if (set && arguments)
        av_strlcatf(arguments, size, ":%s=%s", name, value);
    av_free(value);
    return set;
}

static bool is_tool_scaler(const AVFilterContext *context)
{
    return is_stock_filter(context, "scale") && context->name && av_strstart(context->name, "scaler_out_", NULL);
}

static int fit_output(AVFilterContext *sink)
{
    bool asks_for_colour = false;
    AVFilterLink *link = sink->inputs[0];
    if (is_stock_filter(link->src, "trim"))
        link = link->src->inputs[0];
    if (is_stock_filter(link->src, "format")) {
        asks_for_colour =
            copy_option(link->src, "color_spaces", NULL, 0) || copy_option(link->src, "color_ranges", NULL, 0);
        link = link->src->inputs[0];
    }
    AVFilterContext *software_scaler = is_tool_scaler(link->src) ? link->src : NULL;
    const FirstOutput *first = first_output_of(sink);
    if (!software_scaler && !first && !asks_for_colour)
        return 0;

    char arguments[256] = "";
    if (software_scaler) {
        copy_option(software_scaler, "w", arguments, sizeof(arguments));
        copy_option(software_scaler, "h", arguments, sizeof(arguments));
        copy_option(software_scaler, "flags", arguments, sizeof(arguments));
    } else if (first && !tool_turns_off("autoscale")) {
        av_strlcatf(arguments, sizeof(arguments), ":w=%d:h=%d", first->width, first->height);
    }
    if (first)
        av_strlcatf(arguments, sizeof(arguments), ":format=%s", av_get_pix_fmt_name(first->format));

    char name[64];
    snprintf(name, sizeof(name), "scale_cuvf_%s", sink->name ? sink->name : "out");
    AVFilterContext *scaler;
    const int status =
        create_our_filter(sink->graph, registry_find("scale_cuvf"), name, arguments + !!arguments[0], &scaler);
    if (status < 0)
        return status;
    if (!software_scaler)
        return insert_filter(link, scaler);
    our_filter(scaler)->is_inserted = true;
    replace_filter(software_scaler, scaler);
    return 0;
}

static bool is_our_cuda_output(const AVFilterContext *context)
{
    return is_stock_filter(context, "buffersink") && carries_our_cuda_frames(context->inputs[0]);
}

int graph_outputs_fit(AVFilterGraph *graph)
{
    int status = 0;
    const AVFilterContext *fitted = NULL;
    for (unsigned i = 0; status >= 0 && i < graph->nb_filters; i++) {
        /* An insertion moves this sink on by one. */
        AVFilterContext *context = graph->filters[i];
        if (context != fitted && is_our_cuda_output(context)) {
            status = fit_output(context);
            fitted = context;
        }
    }
    return status < 0 ? status : fitted != NULL;
}

void graph_outputs_remember(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        if (is_our_cuda_output(graph->filters[i]))
            graph_output_remember(graph->filters[i], AV_PIX_FMT_NONE);
    }
}
