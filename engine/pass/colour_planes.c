#include "colour_planes.h"

#include <math.h>

#include "kernels/pass/colour_planes.h"

DECLARE_GPU_KERNEL(colour_planes);
DECLARE_GPU_KERNEL(colour_planes_graded);
DECLARE_GPU_KERNEL(colour_planes_remix);

/* Weights apply to stored samples of up to 65535, so this is far below a code. */
static bool is_zero(float weight)
{
    return fabsf(weight) < 1e-12F;
}

static LaneStage straight_stage(float gain, float bias)
{
    return (LaneStage){{gain, gain}, {0, 0}, {bias, bias}, {1, 1}, {1, 1}, {0, 0}};
}

static bool add_map(PlanesParams *params, const float *map, bool may_remix)
{
    LaneJob *luma = &params->jobs[LUMA_JOB];
    LaneJob *chroma = &params->jobs[CHROMA_JOB];
    if (!is_zero(map[4]) || !is_zero(map[8]))
        return false;
    if (!is_zero(map[1]) || !is_zero(map[2])) {
        if (!may_remix || is_zero(map[0]))
            return false;
        params->remix[0] = map[1] / map[0];
        params->remix[1] = map[2] / map[0];
    }
    if (luma->stage_count == PLANES_MAX_STAGES)
        return false;
    luma->stages[luma->stage_count++] = straight_stage(map[0], map[3]);
    chroma->stages[chroma->stage_count++] =
        (LaneStage){{map[5], map[10]}, {map[6], map[9]}, {map[7], map[11]}, {1, 1}, {1, 1}, {0, 0}};
    return true;
}

static bool add_gamma(PlanesParams *params, const float *values)
{
    for (int lane = 0; lane < 4; lane++) {
        LaneJob *job = &params->jobs[lane / 2];
        LaneStage *stage = &job->stages[job->stage_count - 1];
        const int component = FFMAX(lane - 1, 0);
        if (stage->exponent[lane % 2] != 1)
            return false;
        stage->exponent[lane % 2] = values[component];
        stage->straight[lane % 2] = values[3 + component];
        stage->curved[lane % 2] = values[6 + component];
    }
    return true;
}

static bool is_identity(const float *map)
{
    for (int i = 0; i < 12; i++) {
        if (!is_zero(map[i] - (float)(i % 5 == 0)))
            return false;
    }
    return true;
}

/* Gives a job a last stage that does not end with an operation yet. */
static bool open_stage(GradedPlanesParams *graded, int index)
{
    LaneJob *job = &graded->planes.jobs[index];
    if (graded->ops[index][job->stage_count - 1].kind < FIRST_GRADING_OP)
        return true;
    if (job->stage_count == PLANES_MAX_STAGES)
        return false;
    job->stages[job->stage_count++] = straight_stage(1, 0);
    return true;
}

static bool end_stage(GradedPlanesParams *graded, int index, const ColourOp *op)
{
    if (!open_stage(graded, index))
        return false;
    graded->ops[index][graded->planes.jobs[index].stage_count - 1] = *op;
    return true;
}

static bool add_op(GradedPlanesParams *graded, const ColourOp *op)
{
    switch (op->kind) {
    case COLOUR_OP_CLIP:
        return add_map(&graded->planes, op->values, false);
    case COLOUR_OP_GAMMA:
        return open_stage(graded, LUMA_JOB) && open_stage(graded, CHROMA_JOB) && add_gamma(&graded->planes, op->values);
    case COLOUR_OP_TABLE:
    case COLOUR_OP_VIGNETTE:
    case COLOUR_OP_GRAIN:
        return end_stage(graded, LUMA_JOB, op) && end_stage(graded, CHROMA_JOB, op);
    case COLOUR_OP_ALPHA_TABLE:
    case COLOUR_OP_ALPHA_GRAIN:
        return end_stage(graded, ALPHA_JOB, op);
    default:
        return false;
    }
}

static bool add_stages(GradedPlanesParams *graded, const ColourParams *colour, bool may_remix)
{
    PlanesParams *params = &graded->planes;
    params->jobs[ALPHA_JOB].stages[0] = straight_stage(colour->alpha_gain, colour->alpha_bias);
    params->jobs[ALPHA_JOB].stage_count = 1;
    if (colour->op_count < 0)
        return add_map(params, colour->leave, may_remix);
    bool fits = add_map(params, colour->enter, may_remix);
    for (int i = 0; fits && i < colour->op_count; i++)
        fits = add_op(graded, &colour->ops[i]);
    return fits && (is_identity(colour->leave) || add_map(params, colour->leave, false));
}

static bool has_grading_op(const ColourParams *colour)
{
    bool found = false;
    for (int i = 0; i < colour->op_count; i++)
        found |= colour->ops[i].kind >= FIRST_GRADING_OP;
    return found;
}

static bool has_planes(const Image *image)
{
    const int bytes = image->layout.bytes;
    const SampleGrid *u = &image->components[1].grid;
    return image->layout.has_chroma && image->components[0].grid.step == bytes &&
           (u->step == bytes || image->components[2].grid.address == u->address + bytes);
}

/* Whether each thread's run of `samples` is aligned, if the first starts `early` samples before the row. */
static bool runs_are_aligned(const SampleGrid *grid, int bytes, int samples, int early)
{
    const int alignment = FFMIN(samples * bytes, VECTOR_ALIGNMENT);
    return (grid->address - (DeviceAddress)early * bytes) % alignment == 0 && grid->pitch % alignment == 0;
}

static LaneRows rows_of(const Image *image, int index, int skew)
{
    const Component *own = &image->components[index];
    const SampleGrid grid = own->grid;
    const int bytes = image->layout.bytes;
    LaneRows result = {.count = own->x.count,
                       .rows = own->y.count,
                       .packing = runs_are_aligned(&grid, bytes, PLANES_SAMPLES, skew) ? LANES_ONE_RUN : LANES_ANYWHERE,
                       .zero = (float)own->zero};
    if (index != 1) {
        for (int i = 0; i < 2; i++)
            result.lanes[i] = (SampleGrid){grid.address + (i % result.count) * grid.step, grid.pitch, 2 * grid.step};
        return result;
    }
    result.count *= 2;
    bool aligned = true;
    for (int i = 0; i < 2; i++) {
        result.lanes[i] = own[i].grid;
        aligned &= runs_are_aligned(&own[i].grid, bytes, PLANES_SAMPLES / 2, skew / 2);
    }
    if (grid.step == bytes)
        result.packing = aligned ? LANES_TWO_RUNS : LANES_ANYWHERE;
    return result;
}

/* Reading sample by sample costs little, and writing so costs several times the whole job. */
static int skew_for(const Image *out, int index)
{
    for (int skew = 0; skew < PLANES_SAMPLES; skew += 2) {
        if (rows_of(out, index, skew).packing != LANES_ANYWHERE)
            return skew;
    }
    return 0;
}

static GpuGrid lay_out_jobs(PlanesParams *params, const Image *in, const Image *out, bool may_skew)
{
    GpuGrid grid = {1, 0, PLANES_THREADS_X, PLANES_THREADS_Y};
    for (int i = 0; i < PLANES_MAX_JOBS; i++) {
        LaneJob *job = &params->jobs[i];
        const int component = i == ALPHA_JOB ? ALPHA : i;
        job->first_block_row = grid.blocks_y;
        if (!image_has(out, component))
            continue;
        job->skew = may_skew ? skew_for(out, component) : 0;
        job->source = rows_of(in, component, job->skew);
        job->target = rows_of(out, component, job->skew);
        grid.blocks_x =
            FFMAX(grid.blocks_x, blocks_for(job->source.count + job->skew, PLANES_THREADS_X * PLANES_SAMPLES));
        grid.blocks_y += blocks_for(job->source.rows, PLANES_THREADS_Y * PLANES_ROWS);
    }
    params->picture_block_rows = grid.blocks_y;
    grid.blocks_y += blocks_for(params->border.block_count, grid.blocks_x);
    return grid;
}

int colour_planes_plan(LaunchPlan *plan, const ColourParams *colour, const Image *in, const Image *out)
{
    const bool by_rows = !in->layout.chroma_shift_y;
    const bool grades = has_grading_op(colour);
    GradedPlanesParams graded = {{.bytes = in->layout.bytes,
                                  .mask = colour->in_mask,
                                  .quantiser = colour->quantiser,
                                  .chroma_shift_y = !by_rows,
                                  .before_x = colour->neighbour_x[0],
                                  .after_x = colour->neighbour_x[1],
                                  .before_y = by_rows ? 0 : colour->neighbour_y[0],
                                  .after_y = by_rows ? 1 : colour->neighbour_y[1],
                                  .border = colour->border},
                                 .rows = colour->rows,
                                 .chroma_shift_x = in->layout.chroma_shift_x};
    if (!has_planes(in) || !has_planes(out) || (out->layout.has_alpha && !in->layout.has_alpha) ||
        !add_stages(&graded, colour, in->layout.chroma_shift_x && !grades))
        return 0;

    PlanesParams *params = &graded.planes;
    const bool remixes = params->remix[0] != 0 || params->remix[1] != 0;
    for (int lane = 0; remixes && lane < 2; lane++)
        params->jobs[LUMA_JOB].stages[0].gain[lane] /= PLANES_REMIX_SCALE;
    const GpuGrid grid = lay_out_jobs(params, in, out, !remixes && !grades);
    const GpuKernel *kernel = remixes ? &GPU_KERNEL(colour_planes_remix) : &GPU_KERNEL(colour_planes);
    const int status = grades ? PLAN_LAUNCH(plan, &GPU_KERNEL(colour_planes_graded), grid, &graded)
                              : PLAN_LAUNCH(plan, kernel, grid, params);
    return status < 0 ? status : 1;
}
