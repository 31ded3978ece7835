#include "stats.h"

#include <libavfilter/avfilter.h>

#include "hwctx/timer.h"

int stats_read(const Filter *filter, int64_t *frames, double *seconds)
{
    *frames = FFMAX(filter->frames_sent - 1, 0);
    return gpu_timers_read(filter->log, seconds);
}

void stats_report(const Filter *filter)
{
    int64_t frames;
    double seconds;
    if (!gpu_timers_are_reported() || !filter->frames_sent || stats_read(filter, &frames, &seconds) < 0)
        return;
    char time[96] = "not timed, as the first frame is left out";
    if (frames && isnan(seconds))
        snprintf(time, sizeof(time), "not timed by this driver");
    else if (frames)
        snprintf(time, sizeof(time), "%.1f us of GPU time a frame", seconds * 1e6 / (double)frames);
    fprintf(stderr, "cuvf: %s: %" PRId64 " frame%s, %s\n", ((const AVFilterContext *)filter->log)->name,
            filter->frames_sent, frames ? "s" : "", time);
}
