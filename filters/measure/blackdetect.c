/* blackdetect_cuvf: reports the intervals in which the picture is nearly black. */
#include <libavutil/timestamp.h>

#include "engine/measure/meter.h"
#include "engine/measure/report.h"

typedef struct BlackDetector {
    Meter meter;
    double shortest_interval, picture_threshold, pixel_threshold;
    int alpha;

    bool black;
    int64_t start, latest, frames;
} BlackDetector;

#define STATE BlackDetector
static const AVOption options[] = {
    OPTION_DOUBLE("d", shortest_interval, 2, 0, DBL_MAX, "shortest interval to log, in seconds"),
    OPTION_DOUBLE("black_min_duration", shortest_interval, 2, 0, DBL_MAX, "shortest interval to log, in seconds"),
    OPTION_DOUBLE("picture_black_ratio_th", picture_threshold, 0.98, 0, 1, "share of pixels that must be black"),
    OPTION_DOUBLE("pic_th", picture_threshold, 0.98, 0, 1, "share of pixels that must be black"),
    OPTION_DOUBLE("pixel_black_th", pixel_threshold, 0.1, 0, 1, "brightest black, from black to white"),
    OPTION_DOUBLE("pix_th", pixel_threshold, 0.1, 0, 1, "brightest black, from black to white"),
    OPTION_BOOL("alpha", alpha, 0, "look at alpha instead of luma"),
    METER_OPTIONS,
};

static int plan(Meter *meter, Measurement *measurement)
{
    const BlackDetector *self = (BlackDetector *)meter;
    const int depth = measurement->layout.depth;
    Reduction *reduction = &measurement->reduction;
    reduction->quantity = BRIGHT_SAMPLES;
    /* A picture without alpha is opaque. */
    reduction->components = self->alpha ? measurement->layout.has_alpha << ALPHA : 1;
    if (self->alpha || video_is_full_range(&measurement->video))
        reduction->threshold = (int)(self->pixel_threshold * ((1 << depth) - 1));
    else
        reduction->threshold = (int)((16 + self->pixel_threshold * 219) * (1 << (depth - 8)));
    return 0;
}

static void log_interval(const BlackDetector *self)
{
    const AVRational time_base = self->meter.gpu.link.time_base;
    const int64_t length = av_sat_sub64(self->latest, self->start);
    if ((double)length >= floor(self->shortest_interval / av_q2d(time_base)))
        av_log(detector_log(self), AV_LOG_INFO, "black_start:%s black_end:%s black_duration:%s\n",
               detector_time(self, self->start, time_base).text, detector_time(self, self->latest, time_base).text,
               detector_time(self, length, time_base).text);
}

static double black_share(const BlackDetector *self, const Reduction *reduction)
{
    if (!reduction->components)
        return self->pixel_threshold == 1;
    const Total bright = reduction_total(reduction);
    return (bright.terms - bright.sum) / bright.terms;
}

static int report(Meter *meter, Measurement *measurement)
{
    BlackDetector *self = (BlackDetector *)meter;
    AVFrame *frame = measurement->frame;
    const double share = black_share(self, &measurement->reduction);
    const AVRational time_base = meter->gpu.link.time_base;
    /* The times are slow to format, and nearly always unwanted. */
    if (av_log_get_level() >= AV_LOG_DEBUG)
        av_log(meter->gpu.filter.log, AV_LOG_DEBUG, "frame:%" PRId64 " picture_black_ratio:%f pts:%s t:%s type:%c\n",
               self->frames, share, av_ts2str(frame->pts), detector_time(self, frame->pts, time_base).text,
               av_get_picture_type_char(frame->pict_type));
    self->frames++;

    self->latest = frame->pts;
    if (self->black == (share >= self->picture_threshold))
        return 0;
    self->black = !self->black;
    if (self->black)
        self->start = frame->pts;
    else
        log_interval(self);
    return av_dict_set(&frame->metadata, self->black ? "lavfi.black_start" : "lavfi.black_end",
                       detector_time(self, frame->pts, time_base).text, 0);
}

static void finish(Meter *meter)
{
    const BlackDetector *self = (BlackDetector *)meter;
    if (self->black)
        log_interval(self);
}

const GpuFilterType blackdetect_filter = {
    GPU_FILTER("blackdetect_cuvf", "Detect intervals that are nearly black.", options, FILTER_RUN_FOR_SCORES),
    METER(.measures_yuv = true, .plan = plan, .report = report, .finish = finish),
};

/* Untagged grey is limited range here. */
static void read_tags(const Filter *filter, const Video *given, Video *taken)
{
    (void)filter;
    if (given->range != AVCOL_RANGE_JPEG && !implies_full_range(given->format))
        taken->range = AVCOL_RANGE_MPEG;
}

const Twin blackdetect_twin = {"blackdetect", &blackdetect_filter.type, FOLLOWS_SIZE, .read_tags = read_tags};
