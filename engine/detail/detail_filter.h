/* The base of filters that keep a picture's size and format, and work on each component from its neighbourhood. Such a
 * filter only says how to treat a component. */
#pragma once

#include "engine/gpu_filter.h"
#include "plan.h"

/* The head of the filter's state. */
typedef struct DetailFilter {
    GpuFilter gpu;
    DetailPlan plan;
    Video planned_for;
    int bits_added; /* to that video by its upload */
    bool plan_is_valid;
} DetailFilter;

typedef struct DetailOps {
    /* Runs at set-up, and when the video or an option changes. The treatment starts zeroed. */
    DetailPlanner *plan;
} DetailOps;

/* The GpuFilterType of a filter whose state is STATE. More fields may follow. A temporal filter sets its window in
 * `init`, and has TEMPORAL_NEEDS. */
#define DETAIL_FILTER(name_, description_, options_, planner, ...)                                                  \
    {                                                                                                               \
        GPU_FILTER(name_, description_, options_, FILTER_TIMELINE),                                                 \
            .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES, .base = &(const DetailOps){planner}, .uninit = detail_uninit, \
            .configure = detail_configure, .options_changed = detail_options_changed, .process = detail_process,    \
            __VA_ARGS__                                                                                             \
    }
#define TEMPORAL_NEEDS .needs = OUTPUT_LIKE_INPUT | COPIED_FRAMES

void detail_uninit(Filter *filter);
int detail_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int detail_options_changed(Filter *filter);
int detail_process(Filter *filter, Turn *turn);

/* For odd sizes that a twin would round up with a warning. */
void detail_make_odd(const void *filter, const char *option, int *size);
