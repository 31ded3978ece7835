/* The base of the filters for interlaced video: their state, and the order and times of fields. */
#pragma once

#include "captions.h"
#include "engine/gpu_filter.h"
#include "engine/view.h"

#define FIELD_MAX_SOURCES 3

/* The head of the filter's state. */
typedef struct FieldFilter {
    GpuFilter gpu;
    Converter sources[FIELD_MAX_SOURCES], targets[TURN_MAX_OUTPUTS];
    GpuBuffer tally;
    CaptionQueue captions;
} FieldFilter;

void field_filter_uninit(Filter *filter);

/* Follows GPU_FILTER(). */
#define FIELD_FILTER .needs = OUTPUT_LIKE_INPUT | KEEPS_SAMPLES, .uninit = field_filter_uninit

/* Which field comes first, where `option` is 1 for the top, 0 for the bottom, and negative to ask the frame. */
bool top_comes_first(const AVFrame *frame, int option);

/* In configure: halves the output's time base, and with `doubles_rate` makes a frame of each field. */
void field_timing_configure(const Filter *filter, LinkInfo *output, bool doubles_rate);

/* The time between two of the input's, in that time base; AV_NOPTS_VALUE if either is. */
int64_t field_time(const GpuFilter *gpu, int64_t first, int64_t second);

/* For a filter that lowers the rate, as its graph is rebuilt: whether an output at `pts` would take the place of the
 * next graph's first, which follows the turn `last`. An encoder may refuse that. */
bool overlaps_next_graph(const Turn *last, int64_t pts);
