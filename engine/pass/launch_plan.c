#include "launch_plan.h"

#include <string.h>

#include <libavutil/error.h>

int launch_plan_add(LaunchPlan *plan, const GpuKernel *kernel, GpuGrid grid, const void *params, size_t size)
{
    if (plan->count == PLAN_MAX_LAUNCHES || size > MAX_PARAMETER_BYTES)
        return AVERROR_BUG;
    Launch *launch = &plan->at[plan->count++];
    launch->kernel = kernel;
    launch->grid = grid;
    launch->size = size;
    memcpy(launch->params, params, size);
    return 0;
}
