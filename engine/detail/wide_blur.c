#include "wide_blur.h"

#include <math.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "spline_fit.h"

DECLARE_GPU_KERNEL(blur_boxes_8_1);
DECLARE_GPU_KERNEL(blur_boxes_8_2);
DECLARE_GPU_KERNEL(blur_boxes_8_3);
DECLARE_GPU_KERNEL(blur_boxes_16_1);
DECLARE_GPU_KERNEL(blur_boxes_16_2);
DECLARE_GPU_KERNEL(blur_boxes_16_3);
DECLARE_GPU_KERNEL(blur_spline_8);
DECLARE_GPU_KERNEL(blur_spline_16);

/* For each direction. Rounding between the two adds half a level, and floats a little. */
#define SPLINE_ERROR_LEVELS 0.2
/* A tile reads the rows within reach of it too, so a longer one wastes less. But there must be enough to fill the GPU.
 */
#define LEAST_BOX_TILE 768
#define MOST_BOX_TILE 1280
#define LEAST_SPLINE_TILE 2048
#define MOST_SPLINE_TILE 4096
#define LEAST_CELLS_EACH 2 /* for a segment */
#define ROUND_ROWS (COLUMNS_SEGMENTS * COLUMNS_BATCH)

static DetailStep *add_transposing_step(Treatment *treatment, const GpuKernel *kernel, int tile_rows)
{
    DetailStep *step = detail_add_step(treatment, kernel, COLUMNS_TILE_SAMPLES, tile_rows);
    step->transposes = true;
    return step;
}

/* The length of equal tiles, none above `most`. Both are multiples of `unit`. */
static int even_tile_rows(int rows, int most, int unit)
{
    return FFALIGN(blocks_for(rows, blocks_for(rows, most)), unit);
}

static int mirrored(int row, int rows)
{
    const int phase = FFMAX(row, -1 - row) % (2 * rows);
    return FFMIN(phase, 2 * rows - 1 - phase);
}

/* How often a sample is in a sum, or in a difference of that, at a distance below the sum's middle. */
static int64_t times_summed(const BoxesSettings *boxes, int order, int distance)
{
    int64_t times = 0;
    int binomial = 1;
    for (int tap = 0, rows = boxes->reach + 1 - distance; tap <= boxes->power && rows > 0; tap++, rows -= boxes->size) {
        /* The tap took the sample in so many rows ago. */
        const int64_t by_orders_below[BOXES_MAX_POWER] = {1, rows, (int64_t)rows * (rows + 1) / 2};
        times += binomial * by_orders_below[boxes->power - 1 - order];
        binomial = binomial * (tap - boxes->power) / (tap + 1);
    }
    return times;
}

/* Mirror images are folded onto the picture, so no radius has more rows to read than that has. */
static int weigh_opening(float *weights, const BoxesSettings *boxes, int top, int rows)
{
    const int count = boxes->opening_rows * boxes->power;
    int64_t *times = av_calloc(count, sizeof(*times));
    if (!times)
        return AVERROR(ENOMEM);
    for (int distance = 1 - boxes->power - boxes->reach; distance <= boxes->reach; distance++) {
        const int row = mirrored(top - 1 + distance, rows) - BOXES_OPENING_TOP(*boxes, top);
        for (int order = 0; order < boxes->power; order++)
            times[(row / COLUMNS_BATCH * boxes->power + order) * COLUMNS_BATCH + row % COLUMNS_BATCH] +=
                times_summed(boxes, order, distance);
    }
    for (int i = 0; i < count; i++)
        weights[i] = (float)times[i] * BLUR_WEIGHT_SCALE;
    av_free(times);
    return 0;
}

static int add_box_step(DetailPlan *plan, const Layout *layout, const Blur *blur, int rows, Treatment *treatment)
{
    const GpuKernel *const kernels[][BOXES_MAX_POWER] = {
        {&GPU_KERNEL(blur_boxes_8_1), &GPU_KERNEL(blur_boxes_8_2), &GPU_KERNEL(blur_boxes_8_3)},
        {&GPU_KERNEL(blur_boxes_16_1), &GPU_KERNEL(blur_boxes_16_2), &GPU_KERNEL(blur_boxes_16_3)}};
    const int reach = blur->down.radius;
    const int size = 2 * reach / blur->boxes + 1;
    BoxesSettings boxes = {
        .power = blur->boxes,
        .size = size,
        .reach = reach,
        .opening_rows = FFALIGN(FFMIN(2 * reach + blur->boxes, rows), COLUMNS_BATCH),
        .gain = (float)ldexp(1 / (RAW_SAMPLE_SCALE * BLUR_WEIGHT_SCALE * pow(size, blur->boxes)), -layout->shift)};
    const int tile_rows =
        even_tile_rows(rows, FFALIGN(av_clip(2 * reach, LEAST_BOX_TILE, MOST_BOX_TILE), ROUND_ROWS), ROUND_ROWS);
    const int tiles = blocks_for(rows, tile_rows);
    const int each = boxes.opening_rows * boxes.power;
    float *weights = av_malloc_array(tiles, each * sizeof(*weights));
    int status = weights ? 0 : AVERROR(ENOMEM);
    for (int tile = 0; status >= 0 && tile < tiles; tile++)
        status = weigh_opening(weights + (ptrdiff_t)tile * each, &boxes, tile * tile_rows, rows);
    boxes.openings = status < 0 ? status : detail_plan_add_table(plan, weights, tiles * each * (int)sizeof(*weights));
    av_free(weights);
    add_transposing_step(treatment, kernels[layout->bytes - 1][boxes.power - 1], tile_rows)->settings.boxes = boxes;
    return FFMIN(boxes.openings, 0);
}

bool suits_box_sums(const DetailPlane *plane, const Blur *blur)
{
    /* A float's error grows with each order of the sums. */
    return blur->boxes && blur->boxes <= (plane->layout->depth <= 10 ? BOXES_MAX_POWER : 2);
}

int plan_box_sums(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment)
{
    const int status = add_box_step(plan, plane->layout, blur, plane->rows, treatment);
    return status < 0 ? status : add_box_step(plan, plane->layout, blur, plane->width, treatment);
}

typedef struct Reduction {
    SplineFit fit;
    int cell_shift, tile_rows;
} Reduction;

static int wanted_tile_rows(const BlurShape *shape)
{
    return av_clip(2 * shape->radius, LEAST_SPLINE_TILE, MOST_SPLINE_TILE);
}

static bool try_reduction(Reduction *reduction, const BlurShape *shape, int rows, int cell_shift, double tolerance)
{
    if (!fit_spline_blur(&reduction->fit, shape, 1 << cell_shift, tolerance))
        return false;
    const int unit = FFMAX(1 << cell_shift, COLUMNS_BATCH);
    const int room = (SPLINE_TILE_CELLS(reduction->fit.radius) << cell_shift) & -unit;
    reduction->cell_shift = cell_shift;
    reduction->tile_rows = even_tile_rows(rows, FFMIN(room, FFALIGN(wanted_tile_rows(shape), unit)), unit);
    return true;
}

/* Larger cells mean fewer taps, until there are too few of them to keep a block's segments busy. Beyond that they are
 * taken only if the taps would not fit otherwise. */
static bool choose_reduction(Reduction *reduction, const BlurShape *shape, int rows, bool mirrors, double tolerance)
{
    const int rows_read = FFMIN(wanted_tile_rows(shape) + 2 * shape->radius, mirrors ? INT_MAX : rows);
    const int best = FFMIN(av_log2(rows_read / (LEAST_CELLS_EACH * COLUMNS_SEGMENTS)), SPLINE_MAX_CELL_SHIFT);
    for (int shift = best; shift >= 0; shift--) {
        if (try_reduction(reduction, shape, rows, shift, tolerance))
            return true;
    }
    for (int shift = best + 1; shift <= SPLINE_MAX_CELL_SHIFT; shift++) {
        if (try_reduction(reduction, shape, rows, shift, tolerance))
            return true;
    }
    return false;
}

static int add_spline_step(DetailPlan *plan, const Layout *layout, const Reduction *reduction, bool mirrors,
                           Treatment *treatment)
{
    const int cell_rows = 1 << reduction->cell_shift;
    float basis[1 << SPLINE_MAX_CELL_SHIFT][SPLINE_ORDER];
    for (int row = 0; row < cell_rows; row++) {
        double weights[SPLINE_ORDER];
        spline_basis(cell_rows, row, weights);
        for (int k = 0; k < SPLINE_ORDER; k++)
            basis[row][k] = (float)(weights[k] * BLUR_WEIGHT_SCALE);
    }
    /* The taps undo every scale, that of the basis twice. */
    const double gain =
        ldexp(1 / (RAW_SAMPLE_SCALE * BLUR_WEIGHT_SCALE * BLUR_WEIGHT_SCALE * cell_rows), -layout->shift);
    const int radius = reduction->fit.radius;
    float taps[2 * SPLINE_MAX_RADIUS + 6] = {0};
    for (int i = -radius; i <= radius; i++)
        taps[radius + i] = (float)(reduction->fit.taps[abs(i)] * gain);

    SplineSettings spline = {.cell_shift = reduction->cell_shift, .radius = radius, .mirrors = mirrors};
    if ((spline.basis = detail_plan_add_table(plan, basis, cell_rows * (int)sizeof(*basis))) < 0)
        return spline.basis;
    spline.taps = detail_plan_add_table(plan, taps, (2 * radius + 6) * (int)sizeof(*taps));
    add_transposing_step(treatment, layout->bytes == 1 ? &GPU_KERNEL(blur_spline_8) : &GPU_KERNEL(blur_spline_16),
                         reduction->tile_rows)
        ->settings.spline = spline;
    return FFMIN(spline.taps, 0);
}

int plan_spline_blur(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment)
{
    const double tolerance = SPLINE_ERROR_LEVELS / ((1 << plane->layout->depth) - 1);
    Reduction down, across;
    if (!choose_reduction(&down, &blur->down, plane->rows, blur->mirrors, tolerance) ||
        !choose_reduction(&across, &blur->across, plane->width, blur->mirrors, tolerance))
        return 0;
    const int status = add_spline_step(plan, plane->layout, &down, blur->mirrors, treatment);
    return status < 0 ? status : add_spline_step(plan, plane->layout, &across, blur->mirrors, treatment);
}
