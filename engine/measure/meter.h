/* The base of the measuring filters. A frame is reduced to numbers on the GPU, given its metadata when they are back,
 * and passed on. A filter only says what to measure and reports the result. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "engine/view.h"
#include "reduction.h"

/* One frame on its way through. */
typedef struct Measurement {
    Turn *turn;
    AVFrame *frame;       /* the output */
    const AVFrame *other; /* what it is compared with, or NULL */
    AVFrame *reference;   /* to that, unless the turn holds it */
    int slot;             /* below async_depth, and its own among the frames in flight */
    Video video;          /* as it is measured */
    Layout layout;
    Reduction reduction; /* with no components, nothing is measured */
    bool ignored;        /* it is neither planned nor reported */
    bool unwanted;       /* report sets this to drop the frame */
} Measurement;

/* The head of a measuring filter's state. */
typedef struct Meter {
    GpuFilter gpu;
    Converter converters[2];
    Measurement measurements[MAX_ASYNC_DEPTH];
    AVFrame *remembered; /* by meter_remember(), or NULL */
} Meter;

typedef struct MeterOps {
    bool measures_yuv; /* RGB is converted first */
    /* Fills in the reduction. It runs up to async_depth - 1 frames ahead of report. */
    int (*plan)(Meter *meter, Measurement *measurement);
    int (*report)(Meter *meter, Measurement *measurement);
    /* Optional. After the last report, or after a failure at any time. */
    void (*finish)(Meter *meter);
} MeterOps;

#define METER_OPTIONS ASYNC_DEPTH_OPTION, COMMON_OPTIONS

void meter_uninit(Filter *filter);
int meter_process(Filter *filter, Turn *turn);
int meter_collect(Filter *filter, Turn *turn);
bool meter_may_send_ahead(const Filter *filter);

/* Follows GPU_FILTER(), and takes the MeterOps. */
#define METER(...)                                                                                    \
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES | KEEPS_SAMPLES, .base = &(const MeterOps){__VA_ARGS__}, \
    .uninit = meter_uninit, .process = meter_process, .collect = meter_collect, .may_send_ahead = meter_may_send_ahead

/* Keeps the frame, in place of the last that was kept, for later ones to be compared with. */
int meter_remember(Meter *meter, const Measurement *measurement);

/* In plan, for a filter with a kernel of its own: gets the stream ready, and gives the frames as they are measured. */
int meter_view(Meter *meter, const Measurement *measurement, Image images[2]);

/* In plan: the frame before this one, if it has not been reported yet. */
const AVFrame *meter_frame_in_flight(const Measurement *measurement);

/* In plan: sums the absolute differences from `other`, unless that is NULL or of another size. */
int measurement_compare(Measurement *measurement, const AVFrame *other, unsigned components);

/* In report: measures again after a change of plan, and waits for it. */
int meter_repeat(Meter *meter, Measurement *measurement);
