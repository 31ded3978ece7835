/* GPU time for each filter. */
#pragma once

#include "filter.h"

/* Both leave the first frame out. AVERROR(ENOENT) if the filter is not timed. */
int stats_read(const Filter *filter, int64_t *frames, double *seconds);

/* Prints the filter's line of `cuvf --stats`. */
void stats_report(const Filter *filter);
