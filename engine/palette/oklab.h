/* The spaces in which colours are compared. OkLab is rounded at the same places as stock's, since a palette and a
 * dither both turn the smallest difference into another picture. kernels/palette/colours.cuh has the way there. */
#pragma once

#include "engine/gpu_filter.h"
#include "kernels/palette/palette.h"

typedef enum ColourMetric { METRIC_OKLAB, METRIC_RGB, METRIC_RGBA } ColourMetric;

ColourMetric choose_metric(const Filter *filter, bool use_alpha);

/* Puts OklabTables into an empty buffer, if the metric needs them. The context must be current. */
int upload_metric(GpuStream *stream, GpuBuffer *buffer, ColourMetric metric);

/* The colour at a point, whose a and b are signed. It is opaque unless the metric has alpha. */
uint32_t colour_at(const int point[4], ColourMetric metric);
