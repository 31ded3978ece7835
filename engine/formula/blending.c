#include "blending.h"

#include "engine/compose/pair.h"

DECLARE_GPU_KERNEL(blend_modes_8);
DECLARE_GPU_KERNEL(blend_modes_16);

static int run_modes(GpuFilter *gpu, const PlaneBlend planes[4], const FormulaWork *work)
{
    const Image *target = work->target;
    const int highest = (1 << target->layout.depth) - 1;
    /* The stock filter truncates, and lets the results of bleach and stain wrap round. */
    const bool wraps = gpu->filter.as_stock && target->layout.depth == 8 * target->layout.bytes;
    BlendModesParams params = {.pair = pair_of(work->sources[0], work->sources[1], target),
                               .highest = (float)highest,
                               .half = (float)(highest + 1) / 2,
                               .to_share = 1.0F / (float)highest,
                               .rounding = gpu->filter.as_stock ? 0 : 0.5F,
                               .floor = wraps ? -INFINITY : 0,
                               .ceiling = wraps ? INFINITY : (float)highest};
    BlendLane components[4];
    for (int i = 0; i < 4; i++)
        components[component_for_plane(target, i)] = (BlendLane){planes[i].mode, (float)planes[i].opacity};
    for (int i = 0; i < 4 * params.pair.plane_count; i++)
        params.lanes[i / 4][i % 4] = components[lane_component(target, i / 4, i % 4)];
    return gpu_launch(&gpu->stream, params.pair.bytes == 1 ? &GPU_KERNEL(blend_modes_8) : &GPU_KERNEL(blend_modes_16),
                      pair_grid(&params.pair), &params);
}

int blending_run(GpuFilter *gpu, FormulaRunner *runner, const PlaneBlend planes[4], FormulaWork *work)
{
    bool has_modes = false;
    bool has_formulas = false;
    for (int i = 0; i < 4; i++) {
        work->formulas[i] = planes[i].formula.nodes ? &planes[i].formula : NULL;
        has_modes |= image_has(work->target, i) && !work->formulas[i];
        has_formulas |= image_has(work->target, i) && work->formulas[i];
    }
    /* Components may be interleaved, so the modes write all, and expressions then replace theirs. */
    const int status = has_modes ? run_modes(gpu, planes, work) : 0;
    return status < 0 || !has_formulas ? status : formula_run(runner, &gpu->stream, work);
}
