#include "quirks_detail.h"

#include <pthread.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "link_operations.h"
#include "stock.h"

#define SIDE 4
/* Without its assembly, the filter crashes on an rdiv for the default matrix. */
#define TRIAL_OPTIONS "0m=0 0 0 0 0 1 0 0 0:1m=0 0 1:1mode=row:2m=0 1 0:2mode=row:2rdiv=2"

static ConvolutionQuirks convolution_quirks;

/* Only the last column is not black. Two planes take the pixel on their right, and the third is doubled. */
static void read_convolution(AVFilterContext *source, AVFilterContext *sink, AVFrame *frame)
{
    frame->format = AV_PIX_FMT_YUV444P;
    frame->width = frame->height = SIDE;
    if (av_frame_get_buffer(frame, 0) < 0)
        return;
    for (int plane = 0; plane < 3; plane++) {
        for (int i = 0; i < SIDE * SIDE; i++)
            frame->data[plane][i / SIDE * frame->linesize[plane] + i % SIDE] = i % SIDE == SIDE - 1;
    }
    if (av_buffersrc_add_frame(source, frame) >= 0 && av_buffersink_get_frame(sink, frame) >= 0)
        convolution_quirks = (ConvolutionQuirks){.repeats_edge_3x3 = frame->data[0][SIDE - 1],
                                                 .repeats_edge = frame->data[1][SIDE - 1],
                                                 .ignores_rdiv = frame->data[2][SIDE - 1] == 1};
}

static void try_convolution(void)
{
    AVFilterContext *source;
    AVFilterContext *convolution;
    AVFilterContext *sink;
    AVFrame *frame = av_frame_alloc();
    AVFilterGraph *graph = private_graph();
    if (frame && graph &&
        private_graph_add(graph, "buffer", "video_size=4x4:pix_fmt=yuv444p:time_base=1/1", &source) >= 0 &&
        private_graph_add(graph, "convolution", TRIAL_OPTIONS, &convolution) >= 0 &&
        private_graph_add(graph, "buffersink", NULL, &sink) >= 0 && avfilter_link(source, 0, convolution, 0) >= 0 &&
        avfilter_link(convolution, 0, sink, 0) >= 0 && stock()->avfilter_graph_config(graph, NULL) >= 0)
        read_convolution(source, sink, frame);
    avfilter_graph_free(&graph);
    av_frame_free(&frame);
}

ConvolutionQuirks stock_convolution_quirks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_convolution);
    return convolution_quirks;
}
