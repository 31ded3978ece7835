#include "stock_graph.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/pixdesc.h>

#include "private_graph.h"

int stock_filter_rgb_frame(const char *name, const char *arguments, AVFrame *frame)
{
    const char *format = av_get_pix_fmt_name(frame->format);
    char picture[128];
    snprintf(picture, sizeof(picture), "video_size=%dx%d:pix_fmt=%s:time_base=1/1:colorspace=gbr:range=pc",
             frame->width, frame->height, format);
    frame->colorspace = AVCOL_SPC_RGB;
    frame->color_range = AVCOL_RANGE_JPEG;

    const char *const chain[][2] = {{"buffer", picture}, {name, arguments}, {"format", format}, {"buffersink", NULL}};
    enum { LAST = FF_ARRAY_ELEMS(chain) - 1 };
    AVFilterContext *filters[LAST + 2] = {0};
    AVFilterGraph *graph = private_graph();
    int status = graph ? 0 : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i <= LAST; i++)
        status = private_graph_add(graph, chain[i][0], chain[i][1], &filters[i]);
    if (status >= 0 && (status = private_graph_chain(filters)) >= 0 &&
        (status = av_buffersrc_add_frame(filters[0], frame)) >= 0)
        status = av_buffersink_get_frame(filters[LAST], frame);
    avfilter_graph_free(&graph);
    return status;
}
