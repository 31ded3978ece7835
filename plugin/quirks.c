#include "quirks.h"

#include <pthread.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "link_operations.h"
#include "private_graph.h"

#define GREY 10000
#define MARKER 12345
#define SIDE 4

static BwdifEdges bwdif_edges;
static ConvolutionQuirks convolution_quirks;

typedef void Trial(AVFilterContext *source, AVFilterContext *sink, AVFrame *frame);

static void try_filter(const char *source_options, const char *name, const char *options, Trial *trial)
{
    AVFilterContext *source;
    AVFilterContext *filter;
    AVFilterContext *sink;
    AVFrame *frame = av_frame_alloc();
    AVFilterGraph *graph = private_graph();
    if (frame && graph && private_graph_add(graph, "buffer", source_options, &source) >= 0 &&
        private_graph_add(graph, name, options, &filter) >= 0 &&
        private_graph_add(graph, "buffersink", NULL, &sink) >= 0 &&
        private_graph_chain((AVFilterContext *[]){source, filter, sink, NULL}) >= 0)
        trial(source, sink, frame);
    avfilter_graph_free(&graph);
    av_frame_free(&frame);
}

static uint16_t *row_of(const AVFrame *frame, int y)
{
    return (uint16_t *)(frame->data[0] + (ptrdiff_t)y * frame->linesize[0]);
}

/* Of a still picture, the odd rows are made up. Row 1 keeps its marker only if it is taken from the other frames, and
 * row 3 stays grey only if the filter turns back before the black rows. */
static void read_edges(AVFilterContext *source, AVFilterContext *sink, AVFrame *frame)
{
    static const uint16_t rows[] = {0, MARKER, GREY, GREY, GREY, GREY, 0, GREY};
    frame->format = AV_PIX_FMT_GRAY16;
    frame->width = frame->height = FF_ARRAY_ELEMS(rows);
    if (av_frame_get_buffer(frame, 0) < 0)
        return;
    for (int i = 0; i < frame->width * frame->height; i++)
        row_of(frame, i / frame->width)[i % frame->width] = rows[i / frame->width];
    if (av_buffersrc_write_frame(source, frame) >= 0 && av_buffersrc_add_frame(source, frame) >= 0 &&
        av_buffersink_get_frame(sink, frame) >= 0)
        bwdif_edges = (BwdifEdges){.counts_bytes = *row_of(frame, 3) == GREY, .in_time = *row_of(frame, 1) == MARKER};
}

static void try_bwdif(void)
{
    try_filter("video_size=8x8:pix_fmt=gray16:time_base=1/1", "bwdif", "mode=send_frame", read_edges);
}

BwdifEdges stock_bwdif_edges(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_bwdif);
    return bwdif_edges;
}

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

/* Without its assembly, the filter crashes on an rdiv for the default matrix. */
static void try_convolution(void)
{
    try_filter("video_size=4x4:pix_fmt=yuv444p:time_base=1/1", "convolution",
               "0m=0 0 0 0 0 1 0 0 0:1m=0 0 1:1mode=row:2m=0 1 0:2mode=row:2rdiv=2", read_convolution);
}

ConvolutionQuirks stock_convolution_quirks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_convolution);
    return convolution_quirks;
}

bool stock_is_newer_than_twins(void)
{
    return LIBAVFILTER_VERSION_MAJOR >= 12 && is_negotiated("chroma_locations");
}
