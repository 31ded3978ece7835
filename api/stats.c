/* GPU time for each filter. */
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
    return stats_read(filter, &stats->frames, &stats->gpu_seconds);
}
