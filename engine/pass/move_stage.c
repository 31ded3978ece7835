#include "move_stage.h"

#include <libavutil/common.h>

DECLARE_GPU_KERNEL(move);
DECLARE_GPU_KERNEL(turn);

bool move_stage_takes(const Layout *layout)
{
    return layout->components[0].step % 3 && !(layout->chroma_shift_x && layout->components[1].plane == 0);
}

/* The most aligned vectors that any row of so many bytes touches. */
static int vectors_in_row(const SampleGrid *grid, int bytes)
{
    const int lead = grid->pitch % VECTOR_ALIGNMENT ? VECTOR_ALIGNMENT - 1 : (int)(grid->address % VECTOR_ALIGNMENT);
    return blocks_for(lead + bytes, VECTOR_ALIGNMENT);
}

static void add_job(MoveParams *params, const Component *from, const Component *to, bool transposes)
{
    const int bytes = from->grid.step;
    const int written = vectors_in_row(&to->grid, to->x.count * bytes);
    MoveJob *job = &params->jobs[params->job_count++];
    *job = (MoveJob){.from = from->grid.address,
                     .to = to->grid.address,
                     .from_pitch = from->grid.pitch,
                     .to_pitch = to->grid.pitch,
                     .width = from->x.count,
                     .height = from->y.count,
                     .pixel_bytes = bytes,
                     .first_block = params->block_count};
    if (transposes) {
        job->blocks_x = blocks_for(vectors_in_row(&from->grid, job->width * bytes), TURN_SQUARES_X);
        params->block_count += job->blocks_x * blocks_for(written, TURN_SQUARES_Y);
    } else {
        job->blocks_x = blocks_for(written, FILL_THREADS_X);
        params->block_count += job->blocks_x * blocks_for(job->height, FILL_THREADS_Y * MOVE_ROWS);
    }
}

static bool add_planes(MoveParams *params, const Image *in, const Image *out, bool transposes)
{
    const int planes = 1 + FFMAX3(in->components[0].plane, in->components[2].plane, in->components[ALPHA].plane);
    if (params->job_count + planes > MOVE_MAX_JOBS)
        return false;
    for (int plane = 0; plane < planes; plane++)
        add_job(params, image_plane(in, plane), image_plane(out, plane), transposes);
    return true;
}

static GpuGrid grid_of(const MoveParams *params)
{
    return (GpuGrid){params->block_count + params->border.block_count, 1, FILL_THREADS_X, FILL_THREADS_Y};
}

bool move_stage_add(MoveParams *params, const Image *in, const Image *out)
{
    return add_planes(params, in, out, false);
}

int move_stage_plan_batch(LaunchPlan *plan, const MoveParams *params)
{
    return grid_of(params).blocks_x ? PLAN_LAUNCH(plan, &GPU_KERNEL(move), grid_of(params), params) : 0;
}

int move_stage_launch(GpuStream *stream, const MoveParams *params)
{
    return grid_of(params).blocks_x ? gpu_launch(stream, &GPU_KERNEL(move), grid_of(params), params) : 0;
}

int move_stage_plan_border(LaunchPlan *plan, const FillParams *border)
{
    const MoveParams params = {.border = *border};
    return PLAN_LAUNCH(plan, &GPU_KERNEL(move), grid_of(&params), &params);
}

int move_stage_plan(LaunchPlan *plan, const Image *in, const Image *out, Orientation orientation,
                    const FillParams *border)
{
    const bool transposes = orientation & TRANSPOSE;
    Image from = *in;
    Image to = *out;
    if (transposes && orientation & MIRROR_X)
        image_reverse_rows(&from);
    if (orientation & MIRROR_Y)
        image_reverse_rows(&to);

    MoveParams params = {.mirrored = orientation & MIRROR_X};
    if (border)
        params.border = *border;
    add_planes(&params, &from, &to, transposes);
    return PLAN_LAUNCH(plan, transposes ? &GPU_KERNEL(turn) : &GPU_KERNEL(move), grid_of(&params), &params);
}
