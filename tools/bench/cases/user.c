#include <math.h>
#include <stdio.h>

#include <libavfilter/avfilter.h>

#include "hwctx/jit/embedded.h"
#include "tools/bench/bench.h"
#include "tools/bench/temporary.h"

extern const EmbeddedFile sepia_sample[];

static char sepia[GRAPH_BYTES];

/* The benchmark may run where the samples are not. */
static void write_sample(const Setup *setup)
{
    (void)setup;
    if (!*sepia)
        snprintf(sepia, sizeof(sepia), "kernel_cuvf=file=%s:params=strength=0.8",
                 temporary_file(".cu", sepia_sample->text));
}

/* All that the filter does before its first frame. Another process fills the cache, so nothing here is warm. */
static double time_start(const Setup *setup)
{
    char description[sizeof(sepia) + 128];
    snprintf(description, sizeof(description), "nullsrc=%dx%d,format=nv12,%s,nullsink", setup->width, setup->height,
             sepia);
    if (isnan(time_first_frame(setup, &(Case){.format = "nv12"}, sepia)))
        return NAN;
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    AVFilterGraph *graph = avfilter_graph_alloc();
    const double began = seconds_now();
    const bool ready = graph && avfilter_graph_parse2(graph, description, &inputs, &outputs) >= 0 &&
                       avfilter_graph_config(graph, NULL) >= 0;
    const double taken = seconds_now() - began;
    avfilter_graph_free(&graph);
    return ready ? taken * 1e6 : NAN;
}

#define SEPIA sepia, .write_graphs = write_sample

BENCH_CASES({"kernel-start", "nv12", .write_graphs = write_sample, .time_ours = time_start, .must_microseconds = 50000,
             .frames_read = 1, .frames_written = 1},
            {"kernel-sepia", "nv12", SEPIA, .must_floor = 2}, {"kernel-sepia-p010", "p010", SEPIA},
            {"kernel-sepia-yuv420p", "yuv420p", SEPIA, .must_floor = 2},
            {"kernel-sepia-yuv420p10", "yuv420p10", SEPIA, .must_floor = 2},
            {"kernel-sepia-yuv422p10", "yuv422p10", SEPIA, .must_floor = 2},
            {"kernel-sepia-yuv444p", "yuv444p", SEPIA, .must_floor = 2})
