#include "colour_strips.h"

#include <math.h>

#include <libavutil/common.h>

#include "hwctx/device.h"
#include "image.h"
#include "kernels/pass/colour_strips.h"

DECLARE_GPU_KERNEL(colour_halved);
DECLARE_GPU_KERNEL(colour_halved_tone);
DECLARE_GPU_KERNEL(halve_16);
DECLARE_GPU_KERNEL(colour_strips_convert);
DECLARE_GPU_KERNEL(colour_strips_cube);
DECLARE_GPU_KERNEL(colour_strips_dolby);
DECLARE_GPU_KERNEL(colour_strips_intensity);
DECLARE_GPU_KERNEL(colour_strips_tone);

typedef struct StripList {
    const GpuKernel *kernel, *halving_kernel;
    int intervals;
    int count;
    int kinds[COLOUR_MAX_OPS];
} StripList;

#define KINDS(...)                              \
    sizeof((int[]){__VA_ARGS__}) / sizeof(int), \
    {                                           \
        __VA_ARGS__                             \
    }
static const StripList lists[] = {
    {&GPU_KERNEL(colour_strips_tone), &GPU_KERNEL(colour_halved_tone), COARSE_INTERVALS, KINDS(STRIP_OPS_TONE)},
    {&GPU_KERNEL(colour_strips_intensity), NULL, COARSE_INTERVALS, KINDS(STRIP_OPS_INTENSITY)},
    {&GPU_KERNEL(colour_strips_dolby), NULL, COARSE_INTERVALS, KINDS(STRIP_OPS_DOLBY)},
    {&GPU_KERNEL(colour_strips_convert), NULL, FINE_SDR_INTERVALS, KINDS(STRIP_OPS_CONVERT)},
    {&GPU_KERNEL(colour_strips_cube), NULL, 0, KINDS(STRIP_OPS_CUBE)},
};

static bool is_by_planes(int packing)
{
    return packing == PACKING_PLANAR || packing == PACKING_SEMI_PLANAR;
}

static bool suits_pictures(const ColourParams *params, const Layout *layout)
{
    return layout->chroma_shift_x && layout->chroma_shift_y && !params->out[ALPHA].address &&
           is_by_planes(params->in_packing) && is_by_planes(params->out_packing) && params->neighbour_x[0] == 0 &&
           params->in[0].pitch > 0 && params->out[0].pitch > 0 && params->width % COLOUR_COLUMNS == 0 &&
           params->height == 2 * params->chroma_height;
}

/* Whether the values of a map that have a bit in `places` are 0, but for the error of inverting a matrix. */
static bool has_zeros(const float map[12], unsigned places)
{
    bool zeros = true;
    for (int i = 0; i < 12; i++)
        zeros &= !(places >> i & 1) || fabsf(map[i]) < 1e-12F;
    return zeros;
}

/* Each hexadecimal digit is a row of a map, from the last to the first. */
enum { OFFSETS = 0x888, OFF_DIAGONAL = 0x356, ZEROS_OF_YCBCR = 0x402 };

static bool enters_as_ycbcr(const ColourParams *params)
{
    const float *map = params->enter;
    return has_zeros(map, ZEROS_OF_YCBCR | OFFSETS) && map[4] == map[0] && map[8] == map[0];
}

/* If `leave` weighs luma as the cube's table does, makes it take that instead. */
static bool leave_by_luma(ColourParams *params, const ColourOp *cube)
{
    const float *weights = cube->values + CUBE_LUMA_WEIGHTS;
    const float gain = weights[1] ? params->leave[1] / weights[1] : NAN;
    for (int i = 0; i < 3; i++) {
        if (!(fabsf(params->leave[i] - gain * weights[i]) < 2e-7F * fabsf(gain)))
            return false;
    }
    params->leave[0] = gain;
    return true;
}

static bool raise_to_octave_curve(ColourOp *clip)
{
    bool positive = true;
    for (int i = 0; i < 12; i++) {
        positive &= clip->values[i] >= 0;
        clip->values[i] += i % 4 == 3 ? OCTAVE_CURVE_START : 0;
    }
    return positive;
}

static bool suits_op(ColourParams *params, const StripList *list, const ColourOp *op, DeviceAddress *curve)
{
    switch (op->kind) {
    case COLOUR_OP_AFFINE:
        return has_zeros(op->values, OFFSETS);
    case COLOUR_OP_CURVE:
        *curve = *curve ? *curve : op->table;
        return op->table == *curve && !op->count && op->values[0] == (float)list->intervals;
    case COLOUR_OP_RESHAPE:
        return op->count == 2 && op->values[0] == 1 && op->values[1];
    case COLOUR_OP_TETRAHEDRAL:
        return leave_by_luma(params, op);
    default:
        return true;
    }
}

/* Gives `fitted` the operations in the places that the list has them. */
static bool fit_to_list(const ColourParams *params, const StripList *list, ColourParams *fitted)
{
    if (params->ops[0].kind != list->kinds[0] ||
        !(list->kinds[0] == COLOUR_OP_RESHAPE ? has_zeros(params->enter, OFF_DIAGONAL) : enters_as_ycbcr(params)))
        return false;
    *fitted = *params;
    DeviceAddress curve = 0;
    int taken = 0;
    for (int i = 0; i < list->count; i++) {
        const bool is_there = taken < params->op_count && params->ops[taken].kind == list->kinds[i];
        if (is_there ? !suits_op(fitted, list, &params->ops[taken], &curve) : !STRIP_MAY_LACK(list->kinds[i]))
            return false;
        fitted->ops[i] = is_there ? params->ops[taken++] : (ColourOp){.kind = STRIP_NO_OP};
        if (list->kinds[i] == COLOUR_OP_OCTAVE_CURVE && !raise_to_octave_curve(&fitted->ops[i - 1]))
            return false;
    }
    return taken == params->op_count;
}

static StripParams strips_of(const ColourParams *colour)
{
    const float own_weight = 1 - colour->neighbour_x[1];
    StripParams strips = {*colour, colour->neighbour_x[1] / own_weight};
    for (int i = 0; i < 12; i++)
        strips.odd_enter[i] = colour->enter[i] * (i % 4 == 1 || i % 4 == 2 ? own_weight : 1);
    return strips;
}

static GpuGrid grid_for(ColourParams *params, int strips_across, int block_rows)
{
    params->picture_block_rows = block_rows;
    const int across = blocks_for(params->width, strips_across * COLOUR_COLUMNS);
    return (GpuGrid){across, params->picture_block_rows + blocks_for(params->border.block_count, across),
                     COLOUR_THREADS_X, COLOUR_THREADS_Y};
}

/* Where the GPU needs several rounds for the picture, the last two are of short strips. */
static int plan_strips(LaunchPlan *plan, const StripList *list, const ColourParams *params)
{
    int multiprocessors;
    int status = gpu_device_multiprocessors(&multiprocessors, plan->stream->log);
    if (status < 0)
        return status;
    const int across = blocks_for(params->width, COLOUR_THREADS_X * COLOUR_COLUMNS);
    const int round = FFMAX(multiprocessors * STRIP_BLOCKS(list->kinds[0]) / across, 1); /* in rows of blocks */
    const int height = blocks_for(params->chroma_height, COLOUR_THREADS_Y);
    const int upper = height - 2 * round * SHORT_STRIP_ROWS;
    const bool tapers = upper >= round * USUAL_STRIP_ROWS;

    StripParams strips = strips_of(params);
    strips.rows = tapers ? FFMIN(upper / round, TALL_STRIP_ROWS) : USUAL_STRIP_ROWS;
    strips.first_short_block_row = tapers ? upper / strips.rows : blocks_for(height, strips.rows);
    const int rest = FFMAX(height - strips.first_short_block_row * strips.rows, 0);
    const GpuGrid grid =
        grid_for(&strips.colour, COLOUR_THREADS_X, strips.first_short_block_row + blocks_for(rest, SHORT_STRIP_ROWS));
    status = PLAN_LAUNCH(plan, list->kernel, grid, &strips);
    return status < 0 ? status : 1;
}

static bool writes_all_of(const HalveJob *job, const SampleGrid *grid, int count, int rows)
{
    return job->target.address == grid->address && job->target.pitch == grid->pitch && job->target.count == count &&
           job->target.rows == rows && job->target.quantiser.highest_code == UINT16_MAX &&
           !job->target.quantiser.dither;
}

/* The plan's last launch, if that does nothing but halve a picture into the colour stage's input. */
static const HalveParams *halving_before(const LaunchPlan *plan, const ColourParams *params)
{
    const Launch *last = plan->count ? &plan->at[plan->count - 1] : NULL;
    if (!last || last->kernel != &GPU_KERNEL(halve_16) || params->in_packing != PACKING_SEMI_PLANAR)
        return NULL;
    const HalveParams *halving = (const HalveParams *)last->params;
    const bool is_input = halving->job_count == 2 && halving->mask >> 31 &&
                          writes_all_of(&halving->jobs[0], &params->in[0], params->width, params->height) &&
                          writes_all_of(&halving->jobs[1], &params->in[1], params->width, params->chroma_height);
    return is_input ? halving : NULL;
}

/* Puts a launch that halves as well in the place of the last. */
static int plan_halved(LaunchPlan *plan, const GpuKernel *kernel, const ColourParams *params,
                       const HalveParams *halving)
{
    HalvedStripParams halved = {strips_of(params), halving->jobs[0], halving->jobs[1],
                                av_log2(halving->mask & -halving->mask)};
    _Static_assert((HALVE_MAX_TAPS / 2 - 1) % 2 == 1, "The first tap is on an odd column.");
    for (int tap = 0; tap < HALVE_MAX_TAPS; tap += 2)
        halved.luma.x.at[tap] = ldexpf(halved.luma.x.at[tap], halved.shift);
    const GpuGrid grid = grid_for(&halved.strips.colour, HALVED_STRIP_WRITERS,
                                  blocks_for(params->chroma_height, COLOUR_THREADS_Y * HALVED_STRIP_ROWS));
    plan->count--;
    const int status = PLAN_LAUNCH(plan, kernel, grid, &halved);
    return status < 0 ? status : 1;
}

static bool reshapes(const ColourParams *params)
{
    bool found = false;
    for (int i = 0; i < params->op_count; i++)
        found |= params->ops[i].kind == COLOUR_OP_RESHAPE;
    return found;
}

int colour_strips_plan(LaunchPlan *plan, const ColourParams *params, const Layout *layout)
{
    if (params->op_count <= 0 || !suits_pictures(params, layout))
        return 0;
    const HalveParams *halving = halving_before(plan, params);
    ColourParams fitted;
    for (const StripList *list = lists; list < lists + FF_ARRAY_ELEMS(lists); list++) {
        if (!fit_to_list(params, list, &fitted))
            continue;
        if (halving && list->halving_kernel)
            return plan_halved(plan, list->halving_kernel, &fitted, halving);
        return plan_strips(plan, list, &fitted);
    }
    if (halving && enters_as_ycbcr(params) && !reshapes(params))
        return plan_halved(plan, &GPU_KERNEL(colour_halved), params, halving);
    return 0;
}
