/* scdet_cuvf: scores each frame as a change of scene. */
#include "engine/measure/meter.h"
#include "engine/measure/report.h"
#include "engine/measure/scene_change.h"

typedef struct SceneDetector {
    Meter meter;
    double threshold;
    int only_changes;

    double difference; /* between the last two frames, in percent */
} SceneDetector;

#define STATE SceneDetector
static const AVOption options[] = {
    OPTION_DOUBLE("threshold", threshold, 10, 0, 100, "lowest score of a scene change"),
    OPTION_DOUBLE("t", threshold, 10, 0, 100, "lowest score of a scene change"),
    OPTION_BOOL("sc_pass", only_changes, 0, "pass on only the scene changes"),
    OPTION_BOOL("s", only_changes, 0, "pass on only the scene changes"),
    METER_OPTIONS,
};

static int report(Meter *meter, Measurement *measurement)
{
    SceneDetector *self = (SceneDetector *)meter;
    AVFrame *frame = measurement->frame;
    float score = 0;
    if (measurement->other) {
        const Total error = reduction_total(&measurement->reduction);
        const double difference = error.sum * 100 / error.terms / (1 << measurement->layout.depth);
        score = (float)scene_change_score(difference, &self->difference);
    }
    const bool is_change = score >= self->threshold;
    measurement->unwanted = self->only_changes && !is_change;

    int status = set_number(frame, "lavfi.scd.mafd", self->difference, 3);
    if (status < 0 || (status = set_number(frame, "lavfi.scd.score", score, 3)) < 0 || !is_change)
        return status;
    const TimeText time = detector_time(self, frame->pts, meter->gpu.link.time_base);
    av_log(detector_log(self), AV_LOG_INFO, "lavfi.scd.score: %.3f, lavfi.scd.time: %s\n", score, time.text);
    return av_dict_set(&frame->metadata, "lavfi.scd.time", time.text, 0);
}

static bool may_send_ahead(const Filter *filter)
{
    return !((const SceneDetector *)filter)->only_changes && meter_may_send_ahead(filter);
}

const GpuFilterType scdet_filter = {
    GPU_FILTER("scdet_cuvf", "Detect changes of scene.", options, FILTER_RUN_FOR_SCORES),
    METER(.plan = scene_change_plan, .report = report),
    .may_send_ahead = may_send_ahead,
};

const Twin scdet_twin = {"scdet", &scdet_filter.type, FOLLOWS_SIZE};
