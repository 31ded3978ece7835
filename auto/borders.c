#include "borders.h"

#include <string.h>

#include <libavutil/pixdesc.h>

#include "plugin/registry.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
#include "roles.h"

#define DOWNLOAD_NAME "auto_hwdownload_cuvf"

static int insert(AVFilterLink *link, const char *type, const char *name, const char *arguments)
{
    AVFilterContext *inserted;
    const int status = create_our_filter(link->dst->graph, registry_find(type), name, arguments, &inserted);
    return status < 0 ? status : insert_filter(link, inserted);
}

int insert_download(AVFilterLink *link, enum AVPixelFormat format)
{
    return insert(link, "hwdownload_cuvf", DOWNLOAD_NAME, av_get_pix_fmt_name(format));
}

int insert_lasting_download(AVFilterLink *link, enum AVPixelFormat format)
{
    return insert(link, "hwdownload_cuvf", DOWNLOAD_NAME "_convert", av_get_pix_fmt_name(format));
}

int insert_upload(AVFilterLink *link)
{
    return insert(link, "hwupload_cuvf", "auto_hwupload_cuvf", NULL);
}

bool is_inserted_download(const AVFilterContext *context)
{
    return context->name && !strcmp(context->name, DOWNLOAD_NAME);
}

/* A `format` filter that lists software formats gets a download of its own. */
static bool lets_cuda_through(const AVFilterContext *context)
{
    return passes_frames_on(context) &&
           (first_listed_format(context) == AV_PIX_FMT_NONE || is_cuda_format_filter(context));
}

/* Whether CUDA frames reach the link, and whether a `format` filter on their way has asked for them. */
static bool carries_cuda(const AVFilterLink *link, bool *asked_for)
{
    for (unsigned steps = link->src->graph->nb_filters; steps && link; steps--) {
        *asked_for |= is_cuda_format_filter(link->src);
        if (!lets_cuda_through(link->src))
            return makes_cuda_frames(link->src);
        link = link->src->inputs[0];
    }
    return false;
}

static bool needs_download(const AVFilterLink *link)
{
    const AVFilterContext *consumer = link->dst;
    bool asked_for = false;
    if (!carries_cuda(link, &asked_for) || takes_cuda_frames(consumer))
        return false;
    /* An application knows what its sink gets. The tool's may feed rawvideo, which cannot read CUDA frames. */
    if (is_stock_filter(consumer, "buffersink"))
        return !asked_for && running_in_tool();
    return !lets_cuda_through(consumer);
}

static bool was_downloaded(const AVFilterLink *link)
{
    for (unsigned steps = link->src->graph->nb_filters; steps && link; steps--) {
        if (takes_cuda_frames(link->src) || !link->src->nb_inputs)
            return is_inserted_download(link->src);
        link = link->src->inputs[0];
    }
    return false;
}

/* Once its encoder is open, the tool lists only the format that it was opened with. */
static bool needs_upload(const AVFilterLink *link)
{
    if (needs_cuda_frames(link->dst))
        return was_downloaded(link);
    bool asked_for = false;
    const bool is_mixed = link->dst->name && !strcmp(link->dst->name, MIXED_FORMAT_NAME);
    return is_cuda_format_filter(link->dst) && !is_mixed && !carries_cuda(link, &asked_for);
}

static AVFilterLink *find_link(const AVFilterGraph *graph, bool (*is_wanted)(const AVFilterLink *link))
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        for (unsigned pad = 0; pad < graph->filters[i]->nb_inputs; pad++) {
            AVFilterLink *link = graph->filters[i]->inputs[pad];
            if (link && link->type == AVMEDIA_TYPE_VIDEO && is_wanted(link))
                return link;
        }
    }
    return NULL;
}

/* The tool turns only software frames upright, which is what a CPU filter or encoder would have had from it. */
static int add_download(AVFilterLink *link)
{
    const AVFilterLink *first = link;
    while (passes_frames_on(first->src))
        first = first->src->inputs[0];
    const bool turns = running_in_tool() && is_stock_filter(first->src, "buffer") && !tool_turns_off("autorotate");
    const int status = turns ? insert(link, "autorotate_cuvf", "auto_rotate_cuvf", NULL) : 0;
    return status < 0 ? status : insert_download(turns ? link->dst->outputs[0] : link, AV_PIX_FMT_NONE);
}

int borders_add(AVFilterGraph *graph)
{
    int status = 0;
    for (AVFilterLink *link; status >= 0 && (link = find_link(graph, needs_download));)
        status = add_download(link);
    for (AVFilterLink *link; status >= 0 && (link = find_link(graph, needs_upload));)
        status = insert_upload(link);
    return status;
}
