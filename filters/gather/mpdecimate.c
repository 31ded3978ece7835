/* mpdecimate_cuvf: drops frames that hardly differ from the last that did. */
#include <libavutil/timestamp.h>

#include "engine/measure/meter.h"
#include "plugin/quirks.h"

#define NO_MORE (-1)

typedef struct Mpdecimate {
    Meter meter;
    int most_drops, grace, high, low;
    float fraction;

    int64_t streak; /* frames dropped in a row, or if negative kept */
    int graced;     /* like frames kept since the last change, or NO_MORE after a drop */
} Mpdecimate;

#define STATE Mpdecimate
static const AVOption options[] = {
    OPTION_INT("max", most_drops, 0, INT_MIN, INT_MAX, "most drops in a row, or if negative the least interval"),
    OPTION_INT("keep", grace, 0, 0, INT_MAX, "like frames to keep before dropping any"),
    OPTION_INT("hi", high, 64 * 12, INT_MIN, INT_MAX, "a frame differs if one block does by more"),
    OPTION_INT("lo", low, 64 * 5, INT_MIN, INT_MAX, "it also does if many blocks do by more"),
    OPTION(FLOAT, "frac", fraction, "how many that is", .default_val.dbl = 0.33, .max = 1),
    COMMON_OPTIONS,
};

static int plan(Meter *meter, Measurement *measurement)
{
    const Mpdecimate *self = (Mpdecimate *)meter;
    const int status = measurement_compare(measurement, meter->remembered, ALL_COMPONENTS);
    measurement->reduction.quantity = CHANGED_BLOCKS;
    measurement->reduction.limits[0] = self->low;
    measurement->reduction.limits[1] = self->high;
    return status;
}

static bool has_changed(const Mpdecimate *self, const Measurement *measurement)
{
    bool changed = !measurement->other;
    for (int i = 0; !changed && i < 4; i++) {
        const bool is_chroma = i == 1 || i == 2;
        const int width = AV_CEIL_RSHIFT(measurement->video.width, is_chroma * measurement->layout.chroma_shift_x);
        const int height = AV_CEIL_RSHIFT(measurement->video.height, is_chroma * measurement->layout.chroma_shift_y);
        const int squares = (width / 16) * (height / 16);
        changed = reduction_total_of(&measurement->reduction, i).sum > floorf((float)squares * self->fraction);
    }
    return changed;
}

static bool is_at_limit(const Mpdecimate *self)
{
    return self->most_drops > 0 ? self->streak >= self->most_drops
                                : self->most_drops && self->streak - 1 > self->most_drops;
}

static bool takes_grace(Mpdecimate *self)
{
    const bool has_grace = self->graced != NO_MORE && self->graced < self->grace;
    self->graced += has_grace;
    return has_grace;
}

static void log_decision(const Mpdecimate *self, const Measurement *measurement)
{
    const Filter *filter = &self->meter.gpu.filter;
    char count[32] = "";
    if (!filter->as_stock || STOCK_PRINTS_KEEP_COUNT)
        snprintf(count, sizeof(count), " keep_count:%d", self->graced);
    const int64_t pts = measurement->frame->pts;
    AVRational time_base = self->meter.gpu.link.time_base;
    av_log(filter->log, AV_LOG_DEBUG, "%s pts:%s pts_time:%s drop_count:%" PRId64 "%s\n",
           measurement->unwanted ? "drop" : "keep", av_ts2str(pts), av_ts2timestr(pts, &time_base), self->streak,
           count);
}

static int report(Meter *meter, Measurement *measurement)
{
    Mpdecimate *self = (Mpdecimate *)meter;
    bool is_reference = has_changed(self, measurement);
    if (meter->gpu.filter.as_stock && STOCK_KEEPS_FRAMES_UNSEEN) {
        is_reference |= measurement->other && (takes_grace(self) || is_at_limit(self));
        measurement->unwanted = !is_reference;
        self->graced = FFMAX(self->graced, 0);
    } else if (is_reference) {
        self->graced = 0;
    } else {
        measurement->unwanted = !is_at_limit(self) && !takes_grace(self);
    }
    self->graced = measurement->unwanted ? NO_MORE : self->graced;
    self->streak = measurement->unwanted ? FFMAX(self->streak, 0) + 1 : FFMIN(self->streak, 0) - 1;
    log_decision(self, measurement);
    return is_reference ? meter_remember(meter, measurement) : 0;
}

const GpuFilterType mpdecimate_filter = {
    GPU_FILTER("mpdecimate_cuvf", "Drop frames that nearly repeat an earlier one.", options, 0),
    METER(.plan = plan, .report = report),
};

const Twin mpdecimate_twin = {"mpdecimate", &mpdecimate_filter.type, FOLLOWS_SIZE};
