/* Filter graphs, built from text as an application builds them. */
#pragma once

#include <libavfilter/avfilter.h>

#include "gpu.h"

#define GRAPH_MAX_INPUTS 64
#define GRAPH_MAX_OUTPUTS 4
#define GRAPH_MAX_FRAMES 512

typedef struct Graph {
    AVFilterGraph *graph;
    AVFilterContext *sources[GRAPH_MAX_INPUTS], *sinks[GRAPH_MAX_OUTPUTS];
    int source_count, sink_count;
    /* May be set before graph_open(). Zero means 1/25, and the frame rate is its inverse. */
    AVRational time_bases[GRAPH_MAX_INPUTS];
    AVBufferRef *device; /* likewise; as -filter_hw_device */
} Graph;

typedef struct Frames {
    AVFrame *at[GRAPH_MAX_FRAMES];
    int count;
} Frames;

Graph *new_graph(void);

/* Open inputs, in the order of the text, are described by the frames of `first`. These return an AVERROR or 0. */
int graph_open(Graph *graph, const char *description, AVFrame *const *first);

/* The caller keeps the frame. NULL ends the input. */
int graph_send(Graph *graph, int input, const AVFrame *frame);

/* Appends what an output has ready, as it comes: CUDA frames stay so. The end of the stream is no error. */
int graph_collect(Graph *graph, int output, Frames *frames);

int graph_command(Graph *graph, const char *target, const char *command, const char *value);
void graph_close(Graph *graph);

/* Sends `count` frames, numbered from 0, to each input, then ends them. Input i gets inputs[n * stride + i]. */
int run_graph(Graph *graph, AVFrame *const *inputs, int stride, int count, Frames *outputs);

/* The rest fail the test on an error. */
Graph *opened_graph(const char *description, AVFrame *const *first);

/* run_graph(), for a graph that gives a frame for each that it gets. The second opens one for the purpose. */
Frames *outputs_for(Graph *graph, AVFrame *const *inputs, int stride, int count);
Frames *filtered_frames(const char *description, AVFrame *const *inputs, int stride, int count);

/* In place. */
Frames *all_to_host(Frames *frames);

/* Sends a frame, and gives the one that must come out at once, on the host. */
AVFrame *next_output(Graph *graph, const AVFrame *input);

/* The one frame that a graph makes from one, on the host. Software input stays so; use to_gpu() for CUDA input. */
AVFrame *filtered(const char *description, AVFrame *input);
AVFrame *filtered_from(const char *description, AVFrame *const *inputs);

/* Checks that the graph fails, at set-up or on the frame, with `message` in its log. */
void check_refused_at(const char *file, int line, const char *description, AVFrame *const *inputs, const char *message);
#define CHECK_REFUSED(description, input, message) \
    check_refused_at(__FILE__, __LINE__, description, (AVFrame *[]){input, input, input, input}, message)

void check_refused_at_set_up(const char *description, AVFrame *const *inputs, const char *message);

/* Skips the test if this FFmpeg lacks a stock filter. */
void require_filter(const char *name);
