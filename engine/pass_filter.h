/* A filter that only describes a pass. The engine runs it, fused with its neighbours'. */
#pragma once

#include "gpu_filter.h"

/* What the options fix about the output. Anything left as it comes follows the input, or a later filter's wishes. */
typedef struct PassOutput {
    enum AVPixelFormat format;
    enum AVColorSpace matrix;
    enum AVColorRange range;
} PassOutput;

/* The head of the filter's state. */
typedef struct PassFilter {
    GpuFilter gpu;
    PassOutput output;
    Video shaped_for; /* the input that `shaped` was made for */
    Pass shaped;
    Pass described; /* by the last describe, for a filter with `follow` */
    bool is_described;
    bool reshapes;       /* the filter sets it to have `shape` run for the next frame, changed or not */
    Video *stock_tags;   /* in a twin's describe: see Turn */
    int64_t frame_index; /* in describe: how many frames came before */
} PassFilter;

/* Every function is optional, and gets the filter's own state. */
typedef struct PassOps {
    /* Checks and parses options. Runs again after a command has changed one. */
    int (*init)(void *state, PassOutput *output);
    void (*uninit)(void *state);
    /* Fills in what depends only on `pass->in`, the output's size above all. Runs when the graph is configured, with
     * only the tags that links have, and whenever the input changes. */
    int (*shape)(void *state, Pass *pass);
    /* Sees a frame before describe does. Returns 0 if that would fill in what it did last time, which saves calling it
     * unless shape has run since; otherwise 1 or an AVERROR. */
    int (*follow)(void *state, const AVFrame *frame);
    /* Fills in the rest for one frame. It leaves the output's size and format alone. */
    int (*describe)(void *state, const AVFrame *frame, Pass *pass);
    bool chooses_fields; /* describe sets `by_field`, which otherwise follows the frame */
    /* Side data that the filter makes untrue. What a change of size makes untrue is dropped anyway. */
    bool (*is_stale)(enum AVFrameSideDataType type);
    /* Edits the side data of the frame that was just described, after that. Its samples may not exist yet. */
    int (*finish)(void *state, AVFrame *output);
} PassOps;

int pass_filter_init(Filter *filter);
void pass_filter_uninit(Filter *filter);
int pass_filter_offer(Filter *filter, FormatOffer *inputs, FormatOffer *output);
enum AVPixelFormat pass_filter_predict_format(const Filter *filter, enum AVPixelFormat input);
int pass_filter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int pass_filter_options_changed(Filter *filter);
int pass_filter_process(Filter *filter, Turn *turn);

/* For a filter with a `process` of its own: the pass for this turn. */
int pass_filter_describe(PassFilter *self, Turn *turn, Pass *pass);

/* A whole GpuFilterType, whose state is STATE. The PassOps come last. With FILTER_TIMELINE, follow, describe and finish
 * are skipped while disabled. */
#define PASS_FILTER(name_, description_, options_, flags_, ...) \
    PASS_FILTER_RUN_BY(pass_filter_process, name_, description_, options_, flags_, __VA_ARGS__)
#define PASS_FILTER_RUN_BY(process_, ...)          \
    {                                              \
        PASS_FILTER_ENTRIES(process_, __VA_ARGS__) \
    }
/* The same without its braces, for a type that goes on to add or replace entries. */
#define PASS_FILTER_ENTRIES(process_, name_, description_, options_, flags_, ...)                                     \
    GPU_FILTER(name_, description_, options_, (flags_) | FILTER_TAKES_DEFERRED),                                      \
        .base = &(const PassOps){__VA_ARGS__}, .init = pass_filter_init, .uninit = pass_filter_uninit,                \
        .offer = pass_filter_offer, .predict_format = pass_filter_predict_format, .configure = pass_filter_configure, \
        .options_changed = pass_filter_options_changed, .process = (process_)
