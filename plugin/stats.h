#pragma once

#include "filter.h"

/* Prints the filter's GPU time if CUVF_STATS asks for it. Call it before the filter closes its streams. */
void stats_report(const Filter *filter);
