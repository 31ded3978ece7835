/* The launches that a pass comes to, written down before any is made. */
#pragma once

#include "hwctx/stream.h"

/* Bars, a turn, and for each field a conversion, a resampling, a measurement and the colour kernel; and
 * the first two of those again, for rare chroma. */
#define PLAN_MAX_LAUNCHES 16
#define MAX_PARAMETER_BYTES 4096

typedef struct Launch {
    const GpuKernel *kernel;
    GpuGrid grid;
    size_t size; /* of the parameters */
    _Alignas(16) uint8_t params[MAX_PARAMETER_BYTES];
} Launch;

typedef struct LaunchPlan {
    GpuStream *stream; /* which owns the tables and scratch that the launches use */
    int count;
    Launch at[PLAN_MAX_LAUNCHES];
} LaunchPlan;

#define PLAN_LAUNCH(plan, kernel, grid, params) launch_plan_add(plan, kernel, grid, params, sizeof(*(params)))
int launch_plan_add(LaunchPlan *plan, const GpuKernel *kernel, GpuGrid grid, const void *params, size_t size);
