#include "infill.h"

#include <libavutil/common.h>

#include "kernels/draw/infill.h"

DECLARE_GPU_KERNEL(infill);

static int border_before(const Infill *infill, const Axis *axis, int start)
{
    return infill->as_stock ? (start - 1) / axis->spacing : start / axis->spacing - 1;
}

static int border_after(const Infill *infill, const Axis *axis, int end)
{
    return infill->as_stock ? FFMIN(end / axis->spacing, axis->count - 1) : blocks_for(end, axis->spacing);
}

/* False if it has nothing to do. */
static bool describe(InfillJob *job, const Component *component, const Infill *infill)
{
    const Rect *area = &infill->area;
    *job = (InfillJob){.grid = component->grid,
                       .left = border_before(infill, &component->x, area->x),
                       .right = border_after(infill, &component->x, area->x + area->width),
                       .top = border_before(infill, &component->y, area->y),
                       .bottom = border_after(infill, &component->y, area->y + area->height),
                       .width = component->x.count,
                       .height = component->y.count};
    /* Wide pixels put the left and right further away. */
    const float down = infill->aspect.num > 0 && infill->aspect.den > 0 ? (float)av_q2d(infill->aspect) : 1;
    const bool has_side[] = {job->left >= 0, job->right < job->width, job->top >= 0, job->bottom < job->height};
    bool has_any = false;
    for (int side = 0; side < 4; side++) {
        job->weights[side] = !has_side[side] ? 0 : side < 2 ? 1 : down;
        has_any |= has_side[side];
    }
    return has_any && job->right > job->left + 1 && job->bottom > job->top + 1;
}

int infill_run(GpuStream *stream, const Image *image, const Infill *infill)
{
    InfillParams params = {.quantiser = image_quantiser(image, false),
                           .mask = image_mask(image),
                           .gain = (float)(1 / (3 * image->components[ALPHA].scale)),
                           .outlines = infill->outlines};
    GpuGrid grid = {.threads_x = INFILL_THREADS_X, .threads_y = INFILL_THREADS_Y};
    for (int c = 0; c < 4; c++) {
        InfillJob *job = &params.jobs[grid.blocks_z];
        if (!image_has(image, c) || !describe(job, &image->components[c], infill))
            continue;
        grid.blocks_x = FFMAX(grid.blocks_x, blocks_for(job->right - job->left - 1, INFILL_THREADS_X));
        grid.blocks_y = FFMAX(grid.blocks_y, blocks_for(job->bottom - job->top - 1, INFILL_THREADS_Y * INFILL_ROWS));
        grid.blocks_z++;
    }
    return grid.blocks_z ? gpu_launch(stream, &GPU_KERNEL(infill), grid, &params) : 0;
}
