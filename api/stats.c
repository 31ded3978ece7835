/* GPU time for each filter: the functions of cuvf.h, and the lines of `cuvf --stats`. */
#include "plugin/stats.h"

#include "cuvf.h"
#include "hwctx/timer.h"
#include "plugin/descriptor.h"
#include "public.h"

void cuvf_stats_enable(void)
{
    gpu_timers_enable();
}

int cuvf_stats_read(const AVFilterContext *context, CuvfStats *stats)
{
    if (!context || !stats || stats->struct_size < offsetof(CuvfStats, gpu_seconds) + sizeof(stats->gpu_seconds))
        return PUBLIC_ERROR("cuvf_stats_read() needs a filter, and CuvfStats.struct_size set to sizeof(CuvfStats).");
    const Filter *filter = our_filter(context);
    if (!filter)
        return AVERROR(ENOENT);
    stats->frames = FFMAX(filter->frames_sent - 1, 0);
    return gpu_timers_read(context, &stats->gpu_seconds);
}

void stats_report(const Filter *filter)
{
    const AVFilterContext *context = filter->log;
    CuvfStats stats = {.struct_size = sizeof(stats)};
    if (!gpu_timers_are_reported() || !filter->frames_sent || cuvf_stats_read(context, &stats) < 0)
        return;
    char time[96] = "not timed, as the first frame is left out";
    if (stats.frames && isnan(stats.gpu_seconds))
        snprintf(time, sizeof(time), "not timed by this driver");
    else if (stats.frames)
        snprintf(time, sizeof(time), "%.1f us of GPU time a frame", stats.gpu_seconds * 1e6 / (double)stats.frames);
    fprintf(stderr, "cuvf: %s: %" PRId64 " frame%s, %s\n", context->name, filter->frames_sent, stats.frames ? "s" : "",
            time);
}
