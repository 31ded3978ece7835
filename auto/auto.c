#include "auto.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/hwcontext.h>
#include <libavutil/mem.h>

#include "aliases.h"
#include "borders.h"
#include "checkpoint.h"
#include "hwctx/device.h"
#include "hwctx/pool.h"
#include "plan.h"
#include "plugin/registry.h"
#include "plugin/stock.h"
#include "roles.h"
#include "video/video.h"

static bool is_asked_for(void)
{
    const char *value = getenv("CUVF_AUTO");
    return value && *value && strcmp(value, "0") != 0;
}

__attribute__((constructor)) static void start(void)
{
    if (!is_asked_for())
        return;
    video_read_untagged_as_bt601();
    aliases_register();
}

static bool has_video_work(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        if (has_video_input(graph->filters[i]))
            return true;
    }
    return false;
}

bool auto_is_on(const AVFilterGraph *graph)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!is_asked_for() || registry_problem() || !has_video_work(graph))
        return false;
    if (driver_problem() && !atomic_flag_test_and_set(&warned))
        av_log(NULL, AV_LOG_WARNING, "cuvf --auto: everything stays on the CPU. %s\n", driver_problem());
    return !driver_problem();
}

/* The list of formats does not depend on the GPU, so no context has to be made for it. */
static int load_formats(void)
{
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    const int status = device ? gpu_formats_load(device) : AVERROR(ENOMEM);
    av_buffer_unref(&device);
    return status;
}

int auto_prepare(AVFilterGraph *graph)
{
    int status = load_formats();
    if (status < 0 || (status = aliases_replace(graph)) < 0)
        return status;
    return borders_add(graph);
}

int auto_configure(AVFilterGraph *graph, void *log)
{
    return configure_with_checkpoint(graph, plan_moves, log);
}

/* A `format` filter keeps only the first entry of its list readable. The tool's list says whether the encoder takes
 * CUDA frames, so that entry is moved to the front, where it makes no difference to software frames, and the filter's
 * name records that there were others. */
INTERPOSED int avfilter_graph_create_filter(AVFilterContext **filt_ctx, const AVFilter *filt, const char *name,
                                            const char *args, void *opaque, AVFilterGraph *graph_ctx)
{
    const bool is_format = is_asked_for() && filt && args && !strcmp(filt->name, "format");
    const char *cuda = is_format ? strstr(args, "|cuda") : NULL;
    if (!cuda)
        return stock()->avfilter_graph_create_filter(filt_ctx, filt, name, args, opaque, graph_ctx);

    const char *list = args;
    av_strstart(args, "pix_fmts=", &list);
    char *reordered = av_asprintf("pix_fmts=cuda|%.*s%s", (int)(cuda - list), list, cuda + strlen("|cuda"));
    const int status = reordered ? stock()->avfilter_graph_create_filter(filt_ctx, filt, MIXED_FORMAT_NAME, reordered,
                                                                         opaque, graph_ctx)
                                 : AVERROR(ENOMEM);
    av_free(reordered);
    return status;
}
