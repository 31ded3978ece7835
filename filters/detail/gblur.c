/* gblur_cuvf: a true Gaussian blur. */
#include <libavutil/mem.h>

#include "engine/detail/blur.h"
#include "engine/detail/detail_filter.h"
#include "engine/options.h"

#define MAX_SIGMA 1024
#define MAX_RADIUS (6 * MAX_SIGMA)
/* The levels by which cutting off the tails may at worst move a result. Where rounding between the two directions and
 * a float's own error can add to that, it has to be less. */
#define TAIL_LEVELS 0.25
#define SMALL_8_BIT_TAIL_LEVELS 0.95
#define SMALL_SIGMA 8

typedef struct Gblur {
    DetailFilter base;
    double sigma, sigma_down;
    int steps, planes;
} Gblur;

#define STATE Gblur
static const AVOption options[] = {
    OPTION_DOUBLE("sigma", sigma, 0.5, 0, MAX_SIGMA, "standard deviation, in samples", RUNTIME),
    OPTION_INT("steps", steps, 1, 1, 6, "how well to approximate a Gaussian; any gives the true one", RUNTIME),
    OPTION_INT("planes", planes, 15, 0, 15, "planes to blur, as bits", RUNTIME),
    OPTION_DOUBLE("sigmaV", sigma_down, -1, -1, MAX_SIGMA, "vertical sigma; negative takes sigma", RUNTIME),
    COMMON_OPTIONS,
};

/* Leaves out at most the share `tails` of the weight. */
static BlurShape gaussian(double sigma, double tails, double *weights)
{
    const int whole_radius = (int)(sigma * MAX_RADIUS / MAX_SIGMA);
    int radius = whole_radius;
    double total = weights[0] = 1;
    for (int i = 1; i <= radius; i++) {
        weights[i] = exp(-0.5 * i * i / (sigma * sigma));
        total += 2 * weights[i];
    }
    for (double cut = 0; radius && cut + 2 * weights[radius] <= tails * total; radius--)
        cut += 2 * weights[radius];
    /* The kernel spends the time on these anyway. */
    if (radius > BLUR_LEAST_RADIUS)
        radius = FFMIN(FFALIGN(radius, BLUR_RADIUS_STEP), whole_radius);
    return (BlurShape){radius, weights, whole_radius - radius};
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    Gblur *gblur = state;
    if (!(gblur->planes & 1 << plane->index))
        return 0;
    double(*weights)[MAX_RADIUS + 1] = av_malloc_array(2, sizeof(*weights));
    if (!weights)
        return AVERROR(ENOMEM);
    const double sigma_down = gblur->sigma_down < 0 ? gblur->sigma : gblur->sigma_down;
    const bool small = plane->layout->depth == 8 && fmax(gblur->sigma, sigma_down) <= SMALL_SIGMA;
    const double tails = (small ? SMALL_8_BIT_TAIL_LEVELS : TAIL_LEVELS) / 2 / ((1 << plane->layout->depth) - 1);
    const Blur blur = {gaussian(gblur->sigma, tails, weights[0]), gaussian(sigma_down, tails, weights[1])};
    const int status = plan_blur(&gblur->base.plan, plane, &blur, treatment);
    av_free(weights);
    return status;
}

const GpuFilterType gblur_filter = DETAIL_FILTER("gblur_cuvf", "Apply a Gaussian blur on the GPU.", options, plan);

const Twin gblur_twin = {"gblur", &gblur_filter.type};
