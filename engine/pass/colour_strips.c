#include "colour_strips.h"

#include <stdlib.h>
#include <libavutil/common.h>

#include "image.h"
#include "kernels/pass/colour_strips.h"

DECLARE_GPU_KERNEL(colour_halved);
DECLARE_GPU_KERNEL(colour_halved_tone);
DECLARE_GPU_KERNEL(halve_16);
DECLARE_GPU_KERNEL(colour_strips);
DECLARE_GPU_KERNEL(colour_strips_convert);
DECLARE_GPU_KERNEL(colour_strips_cube);
DECLARE_GPU_KERNEL(colour_strips_dolby);
DECLARE_GPU_KERNEL(colour_strips_intensity);
DECLARE_GPU_KERNEL(colour_strips_tone);

static bool is_by_planes(int packing)
{
    return packing == PACKING_PLANAR || packing == PACKING_SEMI_PLANAR;
}

bool colour_strips_take(const ColourParams *params, const Layout *layout)
{
    return layout->chroma_shift_x && layout->chroma_shift_y && !params->out[ALPHA].address && params->op_count >= 0 &&
           is_by_planes(params->in_packing) && is_by_planes(params->out_packing) && params->neighbour_x[0] == 0 &&
           params->width % COLOUR_COLUMNS == 0 && params->height == 2 * params->chroma_height;
}

static const GpuKernel *kernel_for(const ColourParams *params)
{
    enum { END = -1 };
    static const struct {
        const GpuKernel *kernel;
        int kinds[COLOUR_MAX_OPS];
    } lists[] = {{&GPU_KERNEL(colour_strips_convert), {STRIP_OPS_CONVERT, END}},
                 {&GPU_KERNEL(colour_strips_cube), {STRIP_OPS_CUBE, END}},
                 {&GPU_KERNEL(colour_strips_dolby), {STRIP_OPS_DOLBY, END}},
                 {&GPU_KERNEL(colour_strips_intensity), {STRIP_OPS_INTENSITY, END}},
                 {&GPU_KERNEL(colour_strips_tone), {STRIP_OPS_TONE, END}}};
    for (size_t list = 0; list < FF_ARRAY_ELEMS(lists) && !getenv("ANY"); list++) {
        int same = 0;
        while (same < params->op_count && params->ops[same].kind == lists[list].kinds[same])
            same++;
        if (same == params->op_count && lists[list].kinds[same] == END)
            return lists[list].kernel;
    }
    return &GPU_KERNEL(colour_strips);
}

static GpuGrid grid_for(ColourParams *params, int strips_across, int strip_rows)
{
    params->picture_block_rows = blocks_for(params->chroma_height, COLOUR_THREADS_Y * strip_rows);
    const int across = blocks_for(params->width, strips_across * COLOUR_COLUMNS);
    return (GpuGrid){across, params->picture_block_rows + blocks_for(params->border.block_count, across),
                     COLOUR_THREADS_X, COLOUR_THREADS_Y};
}

static bool writes_all_of(const HalveJob *job, const SampleGrid *grid, int count, int rows)
{
    return job->target.address == grid->address && job->target.pitch == grid->pitch && job->target.count == count &&
           job->target.rows == rows && job->target.quantiser.highest_code == UINT16_MAX && !job->target.quantiser.dither;
}

/* The plan's last launch, if that does nothing but halve a picture into the colour stage's input. */
static const HalveParams *halving_before(const LaunchPlan *plan, const ColourParams *params)
{
    const Launch *last = plan->count ? &plan->at[plan->count - 1] : NULL;
    if (!last || last->kernel != &GPU_KERNEL(halve_16) || params->in_packing != PACKING_SEMI_PLANAR)
        return NULL;
    const HalveParams *halving = (const HalveParams *)last->params;
    const bool is_input = halving->job_count == 2 &&
                          writes_all_of(&halving->jobs[0], &params->in[0], params->width, params->height) &&
                          writes_all_of(&halving->jobs[1], &params->in[1], params->width, params->chroma_height);
    return is_input && params->chroma_height >= HALVE_FEW_TAPS && !getenv("APART") ? halving : NULL;
}

int colour_strips_plan(LaunchPlan *plan, const ColourParams *params)
{
    const GpuKernel *kernel = kernel_for(params);
    const HalveParams *halving = halving_before(plan, params);
    if (halving) {
        HalvedStripParams halved = {*params, halving->jobs[0], halving->jobs[1], halving->mask};
        const GpuGrid grid = grid_for(&halved.colour, HALVED_STRIP_WRITERS, HALVED_STRIP_ROWS);
        kernel = kernel == &GPU_KERNEL(colour_strips_tone) ? &GPU_KERNEL(colour_halved_tone) : &GPU_KERNEL(colour_halved);
        plan->count--;
        return PLAN_LAUNCH(plan, kernel, grid, &halved);
    }
    StripParams strips = {*params, .strip_rows = getenv("SR") ? atoi(getenv("SR")) : 4};
    const GpuGrid grid = grid_for(&strips.colour, COLOUR_THREADS_X, strips.strip_rows);
    return PLAN_LAUNCH(plan, kernel, grid, &strips);
}
