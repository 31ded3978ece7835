#include "blur.h"

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "wide_blur.h"

DECLARE_GPU_KERNEL(blur);
DECLARE_GPU_KERNEL(blur_2);
DECLARE_GPU_KERNEL(blur_12);
DECLARE_GPU_KERNEL(blur_wide);

/* Sums of the two radii, below which one launch with every tap is faster. */
#define LEAST_REACH_OF_SUMS 25
#define LEAST_REACH_OF_SPLINES 33

static int make_axis(DetailPlan *plan, const BlurShape *shape, BlurAxis *axis)
{
    const int radius = FFALIGN(FFMAX(shape->radius, 1), BLUR_RADIUS_STEP);
    const int count = BLUR_WEIGHT_LEAD + 2 * radius + 1;
    float *table = av_calloc(count, sizeof(*table));
    if (!table)
        return AVERROR(ENOMEM);
    double total = 0;
    for (int i = -shape->radius; i <= shape->radius; i++)
        total += shape->weights[abs(i)];
    for (int i = -shape->radius; i <= shape->radius; i++)
        table[BLUR_WEIGHT_LEAD + radius + i] = (float)(shape->weights[abs(i)] / total * BLUR_WEIGHT_SCALE);
    *axis = (BlurAxis){radius, detail_plan_add_table(plan, table, count * (int)sizeof(*table))};
    av_free(table);
    return FFMIN(axis->weights, 0);
}

static const GpuKernel *tile_kernel(const Blur *blur, const BlurSettings *settings)
{
    if (FFMAX(blur->across.radius, blur->down.radius) <= BLUR_LEAST_RADIUS)
        return &GPU_KERNEL(blur_2);
    return settings->across.radius == 12 && settings->down.radius == 12 ? &GPU_KERNEL(blur_12) : &GPU_KERNEL(blur);
}

static int plan_every_tap(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment)
{
    BlurSettings both = {.mirrors = blur->mirrors, .sharpening = blur->sharpening != 0 ? (float)blur->sharpening : -1};
    int status = make_axis(plan, &blur->across, &both.across);
    if (status < 0 || (status = make_axis(plan, &blur->down, &both.down)) < 0)
        return status;

    const int margin = both.across.radius * plane->channels;
    if (margin <= BLUR_MAX_MARGIN && 2 * both.down.radius <= BLUR_MAX_MARGIN) {
        detail_add_step(treatment, tile_kernel(blur, &both), (BLUR_HELD_COLUMNS - 2 * margin) / BLUR_RUN * BLUR_RUN,
                        BLUR_ROWS)
            ->settings.blur = both;
        return 0;
    }
    BlurSettings down = both;
    down.across.radius = 0;
    if (blur->down.radius)
        detail_add_step(treatment, &GPU_KERNEL(blur_wide), BLUR_COLUMNS, BLUR_ROWS)->settings.blur = down;
    if (blur->across.radius)
        detail_add_step(treatment, &GPU_KERNEL(blur_wide), BLUR_COLUMNS / 2, BLUR_ROWS)->settings.blur = both;
    return 0;
}

int plan_blur(DetailPlan *plan, const DetailPlane *plane, const Blur *blur, Treatment *treatment)
{
    const int reach = blur->across.radius + blur->down.radius;
    if (!reach)
        return 0;
    const bool may_be_wide = blur->sharpening == 0 && FFMIN(plane->width, plane->rows) >= WIDE_BLUR_LEAST_SIDE;
    if (may_be_wide && reach >= LEAST_REACH_OF_SUMS && suits_box_sums(plane, blur))
        return plan_box_sums(plan, plane, blur, treatment);
    const int status =
        may_be_wide && reach >= LEAST_REACH_OF_SPLINES ? plan_spline_blur(plan, plane, blur, treatment) : 0;
    return status < 0 || treatment->steps[0].kernel ? status : plan_every_tap(plan, plane, blur, treatment);
}
