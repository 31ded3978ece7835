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
    bool plan_is_valid;
    GpuBuffer copies; /* of input that kernels cannot read where it is, or that has to be kept */
} DetailFilter;

typedef struct DetailOps {
    FilterOps ops;
    /* Runs at set-up, and when the video or an option changes. The treatment starts zeroed. */
    DetailPlanner *plan;
} DetailOps;

/* The FilterType of a filter whose state is STATE. More FilterOps may follow: `init` is free for checks of options, and
 * a temporal filter overrides others. */
#define DETAIL_FILTER(name_, description_, options_, planner, ...)                                    \
    {                                                                                                 \
        .name = (name_), .description = (description_), .options = (options_), .size = sizeof(STATE), \
        .flags = FILTER_TIMELINE, .ops = &(const DetailOps){{DETAIL_OPS, __VA_ARGS__}, planner}.ops   \
    }
#define DETAIL_OPS                                                                                                \
    .uninit = detail_uninit, .offer = gpu_filter_offer, .configure = detail_configure, .receive = detail_receive, \
    .options_changed = detail_options_changed

void detail_uninit(Filter *filter);
int detail_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int detail_receive(Filter *filter, int input, AVFrame *frame);
int detail_options_changed(Filter *filter);

/* The parts of detail_receive(). This one brings the plan and the output in line with an imported frame. */
int detail_follow(DetailFilter *self, const AVFrame *frame);

/* Queues a copy of the frame's visible part. */
int detail_copy_frame(DetailFilter *self, const AVFrame *frame, const GpuPicture *to);

/* `output` has the properties of `frame`. Drops those that name places, if crop fields move the picture. */
void detail_drop_cropped_side_data(const DetailFilter *self, const AVFrame *frame, AVFrame *output);

/* For odd sizes that a twin would round up with a warning. */
void detail_make_odd(const void *filter, const char *option, int *size);
