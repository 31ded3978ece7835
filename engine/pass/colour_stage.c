#include "colour_stage.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>

#include "colour_planes.h"
#include "colour_strips.h"
#include "kernels/pass/colour_peak.h"

/* About one pixel in sixteen at 4K. */
#define MAX_MEASURED_PIXELS 600000

DECLARE_GPU_KERNEL(colour_444);
DECLARE_GPU_KERNEL(colour_420);
DECLARE_GPU_KERNEL(colour_444_every_op);
DECLARE_GPU_KERNEL(colour_422_every_op);
DECLARE_GPU_KERNEL(colour_420_every_op);
DECLARE_GPU_KERNEL(colour_444_graded);
DECLARE_GPU_KERNEL(colour_422_graded);
DECLARE_GPU_KERNEL(colour_420_graded);
DECLARE_GPU_KERNEL(colour_peak);

bool colour_stage_connects(const Image *in, const Image *out)
{
    return same_sites(&in->components[0], &out->components[0]) && same_sites(&in->components[1], &out->components[1]);
}

static bool is_own_plane(const Image *image, int component)
{
    const Component *own = &image->components[component];
    const int run = image->layout.bytes * COLOUR_COLUMNS >> (component % ALPHA ? image->layout.chroma_shift_x : 0);
    return !own->grid.address || (own->grid.step == image->layout.bytes && grid_is_aligned_to(&own->grid, run));
}

static enum Packing packing_of(const Image *image)
{
    const int bytes = image->layout.bytes;
    const SampleGrid *u = &image->components[1].grid;
    if (is_own_plane(image, 0) && is_own_plane(image, ALPHA)) {
        if (is_own_plane(image, 1) && is_own_plane(image, 2))
            return PACKING_PLANAR;
        const bool paired = u->step == 2 * bytes && image->components[2].grid.address == u->address + bytes;
        const int run = 2 * bytes * COLOUR_COLUMNS >> image->layout.chroma_shift_x;
        return paired && grid_is_aligned_to(u, run) && !image->layout.has_alpha ? PACKING_SEMI_PLANAR : PACKING_ANY;
    }
    const int step = image->components[0].grid.step;
    const SampleGrid pixels = {image_plane(image, 0)->grid.address, u->pitch, step};
    if (bytes == 1 && step >= 3 && grid_is_aligned_to(&pixels, step == 3 ? 4 : VECTOR_ALIGNMENT))
        return step == 3 ? PACKING_3_BYTES : PACKING_4_BYTES;
    return PACKING_ANY;
}

static uint32_t byte_order(const Image *image)
{
    uint32_t selector = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const DeviceAddress address = image->components[i].grid.address;
        if (address)
            selector |= i << 4 * ((address - image_plane(image, 0)->grid.address) & 3);
    }
    return selector;
}

static void weigh_neighbours(const Axis *chroma, const Axis *luma, float weights[2])
{
    /* From 0 at the first of the two pixels that share a chroma sample to 1 at the second. */
    const float site = (float)av_clipd((chroma->origin - luma->origin) / luma->spacing, 0, 1);
    weights[0] = 0.5F * site;
    weights[1] = 0.5F - 0.5F * site;
}

static int check_matrices(const ColourSteps *steps, const Image *in, const Image *out, void *log)
{
    if (!steps->count && in->matrix == out->matrix)
        return 0;
    Matrix matrix;
    const int status = in->matrix == steps->first_codes ? 0 : matrix_between(AVCOL_SPC_RGB, in->matrix, &matrix, log);
    return status < 0 || out->matrix == steps->last_codes ? status
                                                          : matrix_between(AVCOL_SPC_RGB, out->matrix, &matrix, log);
}

static int measure(LaunchPlan *plan, const ColourParams *colour, int op, const Layout *layout)
{
    const int spacing = (int)ceil(sqrt((double)colour->width * colour->height / MAX_MEASURED_PIXELS));
    PeakParams params = {.colour = *colour,
                         .table = colour->ops[op].table,
                         .curves_per_stop = colour->ops[op].values[0],
                         .spacing = spacing,
                         .columns = blocks_for(colour->width, spacing),
                         .chroma_shift_x = layout->chroma_shift_x,
                         .chroma_shift_y = layout->chroma_shift_y};
    const int rows = blocks_for(colour->height, spacing);
    params.sites = params.columns * rows;
    params.colour.op_count = op;
    const GpuGrid grid = {blocks_for(params.columns, PEAK_THREADS * PEAK_SITES), rows, PEAK_THREADS, 1};
    return PLAN_LAUNCH(plan, &GPU_KERNEL(colour_peak), grid, &params);
}

static bool is_diagonal(const float *map)
{
    bool diagonal = true;
    for (int i = 0; i < 12; i++)
        diagonal &= i % 4 == i / 4 || i % 4 == 3 || fabsf(map[i]) < 1e-9F;
    return diagonal;
}

/* A list may end in operations that take each component on its own. A last clip counts among them, whatever it mixes.
 */
static int mixing_op_count(const ColourParams *params)
{
    int count = params->op_count;
    for (bool goes_on = is_diagonal(params->leave); goes_on && count > 0; count--) {
        const ColourOp *op = &params->ops[count - 1];
        if (op->kind == COLOUR_OP_CLIP)
            goes_on = is_diagonal(op->values);
        else if (op->kind != COLOUR_OP_TABLE && op->kind != COLOUR_OP_VIGNETTE && op->kind != COLOUR_OP_GRAIN)
            break;
    }
    return count;
}

static int plan_kernels(LaunchPlan *plan, ColourParams *params, const Layout *layout)
{
    int rarest = 0;
    for (int i = 0; i < params->op_count;) {
        if (params->ops[i].kind != COLOUR_OP_MEASURE) {
            rarest = FFMAX(rarest, params->ops[i].kind);
            i++;
            continue;
        }
        const int status = measure(plan, params, i, layout);
        if (status < 0)
            return status;
        memmove(params->ops + i, params->ops + i + 1, (--params->op_count - i) * sizeof(*params->ops));
    }
    static const GpuKernel *const kernels[][3] = {
        {&GPU_KERNEL(colour_444), &GPU_KERNEL(colour_444_every_op), &GPU_KERNEL(colour_444_graded)},
        {&GPU_KERNEL(colour_422_every_op), &GPU_KERNEL(colour_422_every_op), &GPU_KERNEL(colour_422_graded)},
        {&GPU_KERNEL(colour_420), &GPU_KERNEL(colour_420_every_op), &GPU_KERNEL(colour_420_graded)}};
    const int variant = (rarest >= FIRST_RARE_COLOUR_OP) + (rarest >= FIRST_GRADING_OP);
    const int taken = rarest < FIRST_GRADING_OP ? colour_strips_plan(plan, params, layout) : 0;
    if (taken)
        return FFMIN(taken, 0);
    params->mixing_op_count = mixing_op_count(params);
    params->picture_block_rows = blocks_for(params->height, COLOUR_THREADS_Y * COLOUR_ROWS);
    const int across = blocks_for(params->width, COLOUR_THREADS_X * COLOUR_COLUMNS);
    const GpuGrid grid = {across, params->picture_block_rows + blocks_for(params->border.block_count, across),
                          COLOUR_THREADS_X, COLOUR_THREADS_Y};
    return PLAN_LAUNCH(plan, kernels[layout->chroma_shift_x + layout->chroma_shift_y][variant], grid, params);
}

int colour_stage_plan(LaunchPlan *plan, const ColourProgram *program, const Image *in, const Image *out, bool dither,
                      const FillParams *border)
{
    const Component *luma = &out->components[0];
    const Component *chroma = &out->components[1];
    ColourParams params = {.in_packing = packing_of(in),
                           .out_packing = packing_of(out),
                           .in_bytes = in->layout.bytes,
                           .in_mask = image_mask(in),
                           .out_order = byte_order(out),
                           .width = luma->x.count,
                           .height = luma->y.count,
                           .chroma_height = chroma->y.count,
                           .quantiser = image_quantiser(out, dither),
                           .rows = {(int)luma->y.origin, luma->y.spacing}};
    for (int i = 0; i < 4; i++) {
        params.in[i] = in->components[i].grid;
        params.out[i] = out->components[i].grid;
    }
    if (!program->steps->repeats_chroma) {
        weigh_neighbours(&chroma->x, &luma->x, params.neighbour_x);
        weigh_neighbours(&chroma->y, &luma->y, params.neighbour_y);
    }
    if (border)
        params.border = *border;
    int status = check_matrices(program->steps, in, out, plan->stream->log);
    if (status < 0)
        return status;
    colour_program_link(program, in, out, &params);
    status = colour_planes_plan(plan, &params, in, out);
    return status ? FFMIN(status, 0) : plan_kernels(plan, &params, &out->layout);
}
