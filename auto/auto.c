#include "auto.h"

#include <string.h>
#include <sys/stat.h>

#include <libavutil/hwcontext.h>

#include "borders.h"
#include "checkpoint.h"
#include "command_line.h"
#include "gpu.h"
#include "hwctx/pool.h"
#include "job_length.h"
#include "nvdec.h"
#include "plan.h"
#include "plugin/registry.h"
#include "plugin/tool.h"
#include "plugin/tool_inputs.h"
#include "readers.h"
#include "roles.h"
#include "supplied.h"
#include "twins.h"

/* A guess from the command line's words, since graphs are made only once a frame has been decoded. */
static bool command_may_move(void)
{
    bool found = nvdec_is_asked_for() || tool_has_option("s,pix_fmt") || command_has_graph_file();
    for (char *const *argument = tool_arguments(); *argument && argument[1]; argument++)
        found |= is_graph_option(*argument) && mentions_twin(argument[1], 0);
    return found;
}

bool auto_may_move(void)
{
    return auto_is_asked_for() && !outputs_are_short() && command_may_move();
}

static bool has_video(const AVFormatContext *file)
{
    bool found = file->ctx_flags & AVFMTCTX_NOHEADER;
    for (unsigned i = 0; i < file->nb_streams; i++)
        found |= file->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
    return found;
}

/* A local file opens at once, and its header tells whether it is worth starting CUDA. Anything else may take long. */
static void watch_input(int index, const char *url, const AVFormatContext *file)
{
    struct stat about;
    const bool is_worth_it =
        file ? has_video(file) && !input_is_short(index) : stat(url, &about) || !S_ISREG(about.st_mode);
    if (is_worth_it && auto_may_move())
        auto_gpu_start();
}

void auto_start(void)
{
    if (!auto_is_asked_for())
        return;
    supplied_register();
    tool_watch_inputs(watch_input);
}

bool auto_is_on(const AVFilterGraph *graph)
{
    bool has_work = false;
    for (unsigned i = 0; i < graph->nb_filters; i++)
        has_work |= has_video_input(graph->filters[i]);
    return has_work && auto_is_asked_for() && !registry_problem();
}

/* The list of formats does not depend on the GPU, so no context has to be made for it. An FFmpeg without CUDA has none,
 * which is reported once a filter would move. */
static int load_formats(void)
{
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    const int status = device ? gpu_formats_load(device) : 0;
    av_buffer_unref(&device);
    return status;
}

int auto_prepare(AVFilterGraph *graph)
{
    check_skipped_names();
    int status = load_formats();
    if (status < 0 || (status = supplied_replace(graph)) < 0 || (status = borders_add(graph)) < 0)
        return status;
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        Filter *supplied = our_filter(graph->filters[i]);
        if (supplied && compares_as_stock(graph->filters[i]))
            supplied->unread = unread_after(graph->filters[i]);
    }
    return 0;
}

int auto_configure(AVFilterGraph *graph, void *log)
{
    return configure_with_checkpoint(graph, plan_moves, log);
}
