#include "warp.h"

#include <math.h>
#include <string.h>

#include "plugin/frames.h"

#define UNBOUNDED 0x1p22 /* further than the kernel's positions go */
#define HARD_EDGE 0x1p30F
#define NUDGE 0x1p-14        /* takes a position off a tie, which rounding errors would otherwise decide */
#define LEVELS_MISPLACED 0.2 /* the most that a mesh's error along one axis may do to the sharpest edge */

DECLARE_GPU_KERNEL(warp_matrix_8);
DECLARE_GPU_KERNEL(warp_matrix_16);
DECLARE_GPU_KERNEL(warp_matrix_fine);
DECLARE_GPU_KERNEL(warp_mesh_8);
DECLARE_GPU_KERNEL(warp_mesh_16);
DECLARE_GPU_KERNEL(warp_mesh_fine);

static const GpuKernel *const kernels[2][3] = {
    {&GPU_KERNEL(warp_matrix_8), &GPU_KERNEL(warp_matrix_16), &GPU_KERNEL(warp_matrix_fine)},
    {&GPU_KERNEL(warp_mesh_8), &GPU_KERNEL(warp_mesh_16), &GPU_KERNEL(warp_mesh_fine)},
};

static const double ramps[][2] = {[ANTIALIAS_CLEAR_SHRINKING] = {1.5, -1}, [ANTIALIAS_ANY_SHRINKING] = {1, 0}};

int warp_fill_with(WarpStage *stage, Warp *warp, const uint8_t rgba[4], const AVFrame *frame, void *log)
{
    const Video video = video_of_frame(frame);
    uint8_t colour[4];
    colour_for_frame(rgba, frame, colour);
    const int status = ink_update(&stage->fill, colour, &video, log);
    if (status < 0)
        return status;
    warp->edges = EDGES_FILLED;
    memcpy(warp->fill, stage->fill.paint.samples, sizeof(warp->fill));
    warp->fill_is_unseen = !rgba[ALPHA] && !frame_is_premultiplied(frame);
    return 0;
}

/* With an odd size, the last chroma sample may lie on the picture's very edge. It must not turn to fill there. */
static double overhang_of(const Component *in, const Component *out)
{
    const Axis *axes[] = {&in->x, &in->y, &out->x, &out->y};
    double overhang = 0;
    for (int i = 0; i < 4; i++)
        overhang = FFMAX(overhang, axes[i]->origin + (axes[i]->count - 1) * axes[i]->spacing + 0.5 - axes[i]->extent);
    return overhang;
}

static WarpPlane describe_plane(const Warp *warp, const Layout *layout, const Component *in, const Component *out)
{
    const double *ramp = ramps[shape_can_widen(warp->shape) ? warp->antialiasing : ANTIALIAS_NEVER];
    WarpPlane plane = {.ramp = {ramp[0], ramp[1]},
                       .tolerance = LEVELS_MISPLACED / (1 << layout->depth),
                       .radius = shape_radius(warp->shape),
                       .is_nearest = warp->shape == SHAPE_NEAREST};
    plane.lead = plane.is_nearest ? 0.5 + NUDGE : warp->has_hard_edges ? NUDGE : 0;
    const double overhang = warp->by_plane ? 0 : overhang_of(in, out);
    for (int axis = 0; axis < 2; axis++) {
        Axis ends[] = {axis ? in->y : in->x, axis ? out->y : out->x};
        for (int i = 0; warp->by_plane && i < 2; i++)
            ends[i] = axis_of(0, ends[i].count, 0, 0);
        plane.sizes.in[axis] = ends[0].extent;
        plane.sizes.out[axis] = ends[1].extent;
        plane.in_count[axis] = ends[0].count;
        plane.out_count[axis] = ends[1].count;
        plane.spacing[axis] = ends[0].spacing;
        plane.in_origin[axis] = ends[0].origin;
        plane.out_origin[axis] = ends[1].origin;
        double bounds[2];
        for (int side = 0; side < 2; side++) {
            const double reach = warp->edges == EDGES_FILLED ? warp->reach[axis][side] + overhang : INFINITY;
            const double edge = side ? ends[0].extent + reach : -reach;
            bounds[side] = (edge - ends[0].origin) / ends[0].spacing + 0.5 * plane.is_nearest;
        }
        plane.low[axis] = FFMAX(bounds[0], -UNBOUNDED);
        plane.high[axis] = FFMIN(bounds[1], UNBOUNDED);
    }
    return plane;
}

/* Straight lines stay straight, so the corners bound the scale unless the horizon lies between them. */
static bool may_widen(const WarpPlane *plane, const Matrix *matrix)
{
    double steepest = 0;
    double divisors[2] = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double point[3];
        matrix_apply(matrix,
                     (const double[]){(corner & 1) * plane->out_count[0], (corner >> 1) * plane->out_count[1], 1},
                     point);
        divisors[0] = fmin(divisors[0], point[2]);
        divisors[1] = fmax(divisors[1], point[2]);
        for (int axis = 0; axis < 2; axis++) {
            const double across = matrix->at[axis][0] - point[axis] / point[2] * matrix->at[2][0];
            const double down = matrix->at[axis][1] - point[axis] / point[2] * matrix->at[2][1];
            steepest = fmax(steepest, across * across + down * down);
        }
    }
    return divisors[0] * divisors[1] <= 0 ||
           warp_width_at(plane, sqrt(steepest) / fmin(fabs(divisors[0]), fabs(divisors[1]))) > 1 + 1e-9;
}

static void set_matrix(WarpJob *job, const WarpPlane *plane, const Matrix *of_points)
{
    Matrix to_points = matrix_identity();
    Matrix to_positions = matrix_identity();
    for (int axis = 0; axis < 2; axis++) {
        to_points.at[axis][axis] = plane->spacing[axis];
        to_points.at[axis][2] = plane->out_origin[axis];
        to_positions.at[axis][axis] = 1 / plane->spacing[axis];
        to_positions.at[axis][2] = plane->lead - plane->in_origin[axis] / plane->spacing[axis];
    }
    Matrix matrix = matrix_product(to_positions, matrix_product(*of_points, to_points));
    /* The kernel's floats need divisors of about 1. */
    const double *divisor = matrix.at[2];
    const double largest =
        fabs(divisor[0]) * plane->out_count[0] + fabs(divisor[1]) * plane->out_count[1] + fabs(divisor[2]);
    matrix = matrix_scaled(matrix, 1 / largest);
    memcpy(job->matrix, matrix.at, sizeof(job->matrix));
    job->widens = job->widens && may_widen(plane, &matrix);
}

static void set_fill(WarpJob *job, const Warp *warp, const Image *image, int plane)
{
    const Layout *layout = &image->layout;
    job->mask_channel = job->fill_offset = -1;
    for (int i = 0; i < 4; i++) {
        const Component *component = &image->components[i];
        if (!component->grid.step || component->plane != plane)
            continue;
        const int channel = (int)(component->grid.address - job->in.address) / layout->bytes;
        job->fill[channel] = (float)(image_has(image, i) ? warp->fill[i] >> layout->shift : (1 << layout->depth) - 1);
        if (layout->has_alpha && i != ALPHA && warp->fill_is_unseen)
            job->hard_channels |= 1 << channel;
        if (layout->has_alpha && i == ALPHA && warp->masks)
            job->mask_channel = channel;
    }
    if (warp->fills_from_corner && job->mask_channel < 0)
        job->fill_offset = warp->corner_is_last[0] * (job->in_size[0] - 1) * job->in.step +
                           warp->corner_is_last[1] * (job->in_size[1] - 1) * job->in.pitch;
}

static WarpJob describe_job(const Warp *warp, const WarpPlane *plane, const Image *in, const Image *out, int index)
{
    WarpJob job = {image_plane(in, index)->grid, image_plane(out, index)->grid, .widens = plane->ramp[0] > 0};
    job.channels = job.in.step / in->layout.bytes;
    for (int axis = 0; axis < 2; axis++) {
        job.spacing[axis] = (float)plane->spacing[axis];
        job.in_origin[axis] = (float)(plane->in_origin[axis] - plane->lead * plane->spacing[axis]);
        job.out_origin[axis] = (float)plane->out_origin[axis];
        job.in_size[axis] = plane->in_count[axis];
        job.out_size[axis] = plane->out_count[axis];
        job.low[axis] = (float)plane->low[axis];
        job.high[axis] = (float)plane->high[axis];
        job.first_unfilled[axis] = (int)ceil(FFMAX(plane->low[axis], 0));
        job.sharpness[axis] = warp->has_hard_edges || plane->is_nearest ? HARD_EDGE : job.spacing[axis];
    }
    set_fill(&job, warp, in, index);
    job.is_staged = plane->radius == 1 && job.mask_channel < 0 && job.channels != 3 && job.in.step <= 4 &&
                    grid_is_aligned(&job.in) && grid_is_aligned_to(&job.out, job.out.step);
    return job;
}

static int update_shape(WarpStage *stage, GpuStream *stream, WarpShape shape)
{
    if (stage->shape_table.address && stage->shape == shape)
        return 0;
    ShapeTable table;
    shape_tabulate(shape, &table);
    stage->shape = shape;
    return gpu_buffer_write(stream, &stage->shape_table, &table, sizeof(table));
}

int warp_run(WarpStage *stage, GpuStream *stream, const Warp *warp, const Image *in, const Image *out)
{
    const Layout *layout = &in->layout;
    int status = update_shape(stage, stream, warp->shape);
    WarpParams params = {.matrix = warp->matrix_on_gpu,
                         .shape = stage->shape_table.address,
                         .radius = shape_radius(warp->shape),
                         .fraction_gain = warp->shape == SHAPE_NEAREST ? 0 : 1,
                         .ramp = {(float)ramps[warp->antialiasing][0], (float)ramps[warp->antialiasing][1]},
                         .mirror = warp->edges == EDGES_MIRRORED ? -1 : 0,
                         .mask = image_mask(in),
                         .shift = layout->shift,
                         .unit = 1.0F / (float)(1 << layout->shift),
                         .highest_code = (float)((1 << layout->depth) - 1),
                         .threshold = warp->rounds_down ? 1.0F / 16 : 0.5F};
    GpuGrid grid = {0, 0, WARP_TILE_THREADS, WARP_BLOCK_TILES};
    WarpJob *job = params.jobs;
    /* Tiles of interleaved chroma take longest, so they go first. */
    for (int index = 3; status >= 0 && index >= 0; index--) {
        const Component *first = image_plane(in, index);
        if (!first)
            continue;
        const WarpPlane plane = describe_plane(warp, layout, first, image_plane(out, index));
        const bool is_subsampled = first->x.spacing > 1 || first->y.spacing > 1;
        *job = describe_job(warp, &plane, in, out, index);
        if (warp->curve)
            status = mesh_update(&stage->meshes[is_subsampled], stream, &plane, warp->curve);
        else if (!warp->matrix_on_gpu)
            set_matrix(job, &plane, warp->by_plane && is_subsampled ? &warp->chroma_matrix : &warp->matrix);
        job->mesh = stage->meshes[is_subsampled].buffer.address;
        job++->first_row = grid.blocks_y;
        grid.blocks_x = FFMAX(grid.blocks_x, blocks_for(plane.out_count[0], WARP_BLOCK_TILES * WARP_TILE));
        grid.blocks_y += blocks_for(plane.out_count[1], WARP_TILE);
    }
    for (; job < params.jobs + 4; job++)
        job->first_row = INT32_MAX;
    const int precision = layout->depth > WARP_FLOAT_DEPTH ? 2 : layout->bytes - 1;
    return status < 0 ? status : gpu_launch(stream, kernels[warp->curve != NULL][precision], grid, &params);
}

void warp_stage_free(WarpStage *stage, GpuStream *stream)
{
    gpu_buffer_free(stream, &stage->shape_table);
    for (int i = 0; i < 2; i++)
        gpu_buffer_free(stream, &stage->meshes[i].buffer);
}
