/* freezedetect_cuvf: reports the intervals in which the picture stands still. */
#include "engine/measure/meter.h"
#include "engine/measure/report.h"

/* The anchor, which the meter remembers, is the latest frame that moved. Those after it are compared with it. */
typedef struct FreezeDetector {
    Meter meter;
    double noise;
    int64_t shortest_freeze;

    int64_t frames_since_anchor;
    bool announced;
} FreezeDetector;

#define STATE FreezeDetector
#define DURATION_OPTION(name)                                                                                          \
    OPTION(DURATION, name, shortest_freeze, "shortest freeze to report", .default_val.i64 = 2 * (int64_t)AV_TIME_BASE, \
           .max = (double)INT64_MAX)
static const AVOption options[] = {
    OPTION_DOUBLE("n", noise, 0.001, 0, 1, "largest mean difference between still frames"),
    OPTION_DOUBLE("noise", noise, 0.001, 0, 1, "largest mean difference between still frames"),
    DURATION_OPTION("d"),
    DURATION_OPTION("duration"),
    METER_OPTIONS,
};

/* While frames are in flight the anchor is not known yet. The guess is that they go on as they were, still or moving.
 */
static int plan(Meter *meter, Measurement *measurement)
{
    const FreezeDetector *self = (FreezeDetector *)meter;
    const AVFrame *before = meter_frame_in_flight(measurement);
    return measurement_compare(measurement, before && !self->frames_since_anchor ? before : self->meter.remembered,
                               ALL_COMPONENTS);
}

static int correct_guess(FreezeDetector *self, Measurement *measurement)
{
    if (measurement->other && self->meter.remembered && measurement->other->data[0] == self->meter.remembered->data[0])
        return 0;
    const int status = measurement_compare(measurement, self->meter.remembered, ALL_COMPONENTS);
    return status < 0 ? status : meter_repeat(&self->meter, measurement);
}

/* In microseconds. Where timestamps are missing or jump back, frames are counted. */
static int64_t time_since_anchor(const FreezeDetector *self, int64_t now)
{
    const LinkInfo *link = &self->meter.gpu.link;
    if (self->meter.remembered->pts != AV_NOPTS_VALUE && now >= self->meter.remembered->pts)
        return av_rescale_q(av_sat_sub64(now, self->meter.remembered->pts), link->time_base, AV_TIME_BASE_Q);
    if (link->frame_rate.num <= 0)
        return 0;
    return av_rescale_q(self->frames_since_anchor, av_inv_q(link->frame_rate), AV_TIME_BASE_Q);
}

static int announce(const FreezeDetector *self, AVFrame *frame, const char *key, TimeText time)
{
    av_log(detector_log(self), AV_LOG_INFO, "%s: %s\n", key, time.text);
    return av_dict_set(&frame->metadata, key, time.text, 0);
}

static int follow_freeze(FreezeDetector *self, AVFrame *frame, bool still)
{
    const AVRational time_base = self->meter.gpu.link.time_base;
    const int64_t length = time_since_anchor(self, frame->pts);
    if (length < self->shortest_freeze)
        return 0;
    int status = 0;
    if (!self->announced)
        status = announce(self, frame, "lavfi.freezedetect.freeze_start",
                          detector_time(self, self->meter.remembered->pts, time_base));
    self->announced = still;
    if (status < 0 || still ||
        (status = announce(self, frame, "lavfi.freezedetect.freeze_duration",
                           detector_time(self, length, AV_TIME_BASE_Q))) < 0)
        return status;
    return announce(self, frame, "lavfi.freezedetect.freeze_end", detector_time(self, frame->pts, time_base));
}

static int report(Meter *meter, Measurement *measurement)
{
    FreezeDetector *self = (FreezeDetector *)meter;
    int status = correct_guess(self, measurement);
    if (status < 0)
        return status;
    const Total error = reduction_total(&measurement->reduction);
    const bool still = measurement->other && error.sum / error.terms / (1 << measurement->layout.depth) <= self->noise;
    self->frames_since_anchor++;
    if ((self->meter.remembered && (status = follow_freeze(self, measurement->frame, still)) < 0) || still)
        return status;

    self->frames_since_anchor = 0;
    return meter_remember(meter, measurement);
}

const GpuFilterType freezedetect_filter = {
    GPU_FILTER("freezedetect_cuvf", "Detect intervals in which the picture stands still.", options,
               FILTER_RUN_FOR_SCORES),
    METER(.plan = plan, .report = report),
};

const Twin freezedetect_twin = {"freezedetect", &freezedetect_filter.type, FOLLOWS_SIZE};
