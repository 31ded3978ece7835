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
    memcpy(launch->params, params, size);
    return 0;
}

int launch_plan_run(const LaunchPlan *plan)
{
    int status = 0;
    for (const Launch *launch = plan->at; status >= 0 && launch < plan->at + plan->count; launch++)
        status = gpu_launch(plan->stream, launch->kernel, launch->grid, launch->params);
    return status;
}
