/* The plumbing around an application's callbacks. */
#pragma once

#include "cuvf.h"
#include "engine/gpu_filter.h"

typedef struct ApplicationType {
    GpuFilterType type;
    CuvfFilterType given;
    AVOption options[];
} ApplicationType;

typedef struct ApplicationFilter {
    GpuFilter gpu;
    bool started, is_configured;
    CuvfShape in[FILTER_MAX_INPUTS], out;
    const AVFrame **windows; /* for each input, its frames from the earliest to the latest */
    bool drops;              /* the turn's output */
    max_align_t state[];
} ApplicationFilter;

/* What all such types have in common. */
extern const GpuFilterType application_filter;
