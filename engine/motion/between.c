#include "between.h"

#include "engine/gpu_filter.h"
#include "kernels/motion/between.h"

DECLARE_GPU_KERNEL(motion_choose);
DECLARE_GPU_KERNEL(motion_weigh);
DECLARE_GPU_KERNEL(motion_render_8);
DECLARE_GPU_KERNEL(motion_render_16);

static RenderComponent component_of(const MotionSearch *search, const Image images[3], int index)
{
    const Component *own = &images[2].components[index];
    const float across = (float)own->x.spacing / (float)search->scale;
    const float down = (float)own->y.spacing / (float)search->scale;
    /* A tile should lie within a cell. */
    return (RenderComponent){.from = {images[0].components[index].grid, images[1].components[index].grid},
                             .to = own->grid,
                             .width = own->x.count,
                             .height = own->y.count,
                             .tile = across > 1 || down > 1 ? 2 : 4,
                             .cells_x = across / MOTION_CELL,
                             .cells_y = down / MOTION_CELL,
                             .step_x = 1 / (across * MOTION_STEPS),
                             .step_y = 1 / (down * MOTION_STEPS)};
}

static int render(const MotionSearch *search, const Turn *turn, const PathParams *paths, const AVFrame *output)
{
    const Image images[] = {image_of_frame(turn->inputs[0]), image_of_frame(turn_neighbour(turn, 1)->inputs[0]),
                            image_of_frame(output)};
    const Layout *layout = &images->layout;
    RenderParams params = {.paths = paths->paths,
                           .misfits = paths->misfits,
                           .cut_score = paths->cut_score,
                           .cut_threshold = paths->cut_threshold,
                           .time = paths->time,
                           .to_code = ldexpf(1, -layout->shift),
                           .highest_code = (float)((1 << layout->depth) - 1),
                           .to_8_bits = ldexpf(1, 8 - layout->depth - layout->shift),
                           .mask = image_mask(images),
                           .shift = layout->shift};
    GpuGrid grid = motion_grid(0, 0);
    for (int i = 0; i < 4; i++) {
        RenderComponent *component = &params.components[i];
        component->first_block_row = INT32_MAX;
        if (!images->components[i].grid.step)
            continue;
        *component = component_of(search, images, i);
        component->first_block_row = grid.blocks_y;
        const GpuGrid own =
            motion_grid(blocks_for(component->width, component->tile), blocks_for(component->height, component->tile));
        grid.blocks_x = FFMAX(grid.blocks_x, own.blocks_x);
        grid.blocks_y += own.blocks_y;
    }
    const GpuKernel *kernel = layout->bytes == 1 ? &GPU_KERNEL(motion_render_8) : &GPU_KERNEL(motion_render_16);
    return gpu_launch(&turn->gpu->stream, kernel, grid, &params);
}

/* Speeds can only be compared between pairs that last about as long. */
static void add_outer(PathParams *params, int side, const Motion *own, const Motion *outer)
{
    if (!outer || fabs((double)outer->length - (double)own->length) > (double)own->length / 8)
        return;
    params->outer_fields[side] = outer->fields[!side];
    params->outer_cut_scores[side] = outer->cut_score;
}

int motion_between(MotionSearch *search, const Turn *turn, float time, float cut_threshold, const AVFrame *output)
{
    GpuStream *stream = &turn->gpu->stream;
    const Motion *own;
    const Motion *following = NULL;
    int status = motion_search(search, turn, &own);
    if (status >= 0 && turn_neighbour(turn, 2))
        status = motion_search(search, turn_neighbour(turn, 1), &following);
    if (status < 0)
        return status;
    PathParams params = {.levels = {own->finest[0], own->finest[1]},
                         .fields = {own->fields[0], own->fields[1]},
                         .paths = search->spare[0],
                         .misfits = search->spare[1],
                         .cut_score = own->cut_score,
                         .cut_threshold = cut_threshold,
                         .time = time};
    add_outer(&params, 0, own, motion_kept(search, turn->serial - 1));
    add_outer(&params, 1, own, following);
    const GpuGrid grid = motion_grid(params.paths.columns, params.paths.rows);
    if ((status = gpu_launch(stream, &GPU_KERNEL(motion_choose), grid, &params)) >= 0)
        status = gpu_launch(stream, &GPU_KERNEL(motion_weigh), grid, &params);
    return status < 0 ? status : render(search, turn, &params, output);
}
