/* Filters that existing scripts name and many FFmpeg builds lack. See Twin.supplied_options. */
#pragma once

#include <libavfilter/avfilter.h>

/* Adds a placeholder for each one that this FFmpeg does not have, so that graphs which name it can be parsed. */
void supplied_register(void);

/* Before negotiation: puts cuvf's filters in their place. */
int supplied_replace(AVFilterGraph *graph);

/* For the summary, of a stock filter that is still there and has no other twin. */
const char *supplied_reason_to_stay(const AVFilterContext *context);
