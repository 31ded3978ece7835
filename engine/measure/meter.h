/* What the measuring filters share. A frame is reduced to numbers on the GPU, kept until they are back, given its
 * metadata and sent on. A filter only says what to measure and reports the result. */
#pragma once

#include "engine/options.h"
#include "engine/sync.h"
#include "engine/view.h"
#include "reduction.h"

#define METER_MAX_DEPTH 16

/* One frame on its way through. */
typedef struct Measurement {
    AVFrame *frame;
    AVFrame *other; /* what it is compared with, or NULL */
    int slot;       /* below async_depth, and its own among the frames in flight */
    Video video;    /* as it is measured */
    Layout layout;
    Reduction reduction; /* with no components, nothing is measured */
    bool ignored;        /* it is neither planned nor reported */
    bool unwanted;       /* report sets this to drop the frame */
} Measurement;

/* The head of a measuring filter's state. */
typedef struct Meter {
    union {
        GpuFilter gpu;
        SyncFilter sync; /* with two inputs */
    };
    int depth;

    Viewer viewers[2];
    Measurement queue[METER_MAX_DEPTH];
    int first, count;
    int failure;
} Meter;

/* A measuring filter's FilterType.ops points to the head of one of these. */
typedef struct MeterOps {
    FilterOps filter;
    bool measures_yuv; /* RGB is converted first */
    /* Fills in the reduction. It runs up to async_depth - 1 frames ahead of report. */
    int (*plan)(Meter *meter, Measurement *measurement);
    int (*report)(Meter *meter, Measurement *measurement);
    /* Optional. After the last report, or after a failure at any time. */
    void (*finish)(Meter *meter);
} MeterOps;

#define METER_OPTIONS                  \
    {.name = "async_depth",            \
     .help = "frames in flight",       \
     .offset = offsetof(Meter, depth), \
     .type = AV_OPT_TYPE_INT,          \
     .default_val.i64 = 1,             \
     .min = 1,                         \
     .max = METER_MAX_DEPTH,           \
     .flags = OPTION_FLAGS},           \
        COMMON_OPTIONS

void meter_uninit(Filter *filter);
int meter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int meter_receive(Filter *filter, int input, AVFrame *frame);
int meter_request(Filter *filter);

/* The FilterOps of a filter with one input. */
#define METER_OPS                                                                                              \
    .uninit = meter_uninit, .offer = gpu_filter_offer, .configure = meter_configure, .receive = meter_receive, \
    .request = meter_request

/* Takes an imported frame, also on failure. It is measured unless it is `ignored`; `other` may be NULL, and
 * may be gone by the time of the report. */
int meter_submit(Meter *meter, AVFrame *frame, const AVFrame *other, bool ignored);

/* Reports and sends every frame in flight. */
int meter_flush(Meter *meter);

/* In plan: the frame before this one, if it has not been reported yet. */
const AVFrame *meter_frame_in_flight(const Meter *meter);

/* In plan: sums the absolute differences from `other`, unless that is NULL or of another size. */
int measurement_compare(Measurement *measurement, const AVFrame *other, unsigned components);

/* In report: measures again after a change of plan, and waits for it. */
int meter_repeat(Meter *meter, Measurement *measurement);
