/* A filter that only describes a pass. Everything else is done here. */
#pragma once

#include "fusion.h"

/* What the options fix about the output. Anything left as it comes follows the input, or a later filter's wishes. */
typedef struct PassOutput {
    enum AVPixelFormat format;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    int gpu;
} PassOutput;

/* The head of the filter's state. */
typedef struct PassFilter {
    GpuFilter gpu;
    Fusion fusion;
    PassOutput output;
    Video shaped_for; /* the input that `shaped` was made for */
    Pass shaped;
    int64_t frame_index; /* in describe: how many frames came before */
} PassFilter;

/* Every function is optional, and gets the filter's own state. */
typedef struct PassFilterType {
    FilterType type;
    /* Checks and parses options. Runs again after a command has changed one. */
    int (*init)(void *state, PassOutput *output);
    void (*uninit)(void *state);
    /* Fills in what depends only on `pass->in`, the output's size above all. Runs when the graph is configured, with
     * only the tags that links have, and whenever the input changes. */
    int (*shape)(void *state, Pass *pass);
    /* Fills in the rest for one frame. It leaves the output's size and format alone. */
    int (*describe)(void *state, const AVFrame *frame, Pass *pass);
    /* Side data that the filter makes untrue. What a change of size makes untrue is dropped anyway. */
    bool (*is_stale)(enum AVFrameSideDataType type);
    /* Edits the side data of the frame that was just described, after that. Its samples may not exist yet. */
    int (*finish)(void *state, AVFrame *output);
} PassFilterType;

extern const FilterOps pass_filter_ops;

/* The `type` of a PassFilterType whose state is STATE. With FILTER_TIMELINE, describe and finish are skipped while
 * disabled. */
#define PASS_FILTER(name_, description_, options_, flags_) \
    .type = {.name = (name_),                              \
             .description = (description_),                \
             .options = (options_),                        \
             .size = sizeof(STATE),                        \
             .flags = (flags_) | FILTER_TAKES_DEFERRED,    \
             .ops = &pass_filter_ops}
