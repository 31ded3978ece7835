/* smartblur_cuvf: a Gaussian blur or sharpening, kept by a threshold to flat areas or to edges. */
#include "engine/detail/blur.h"
#include "engine/detail/detail_filter.h"
#include "engine/options.h"

#define MIN_RADIUS 0.1
#define MAX_RADIUS 5
#define MAX_THRESHOLD 30
#define TAPS_PER_RADIUS 3
_Static_assert(MAX_RADIUS *TAPS_PER_RADIUS / 2 <= SMARTBLUR_MAX_REACH, "the kernel takes every radius");

DECLARE_GPU_KERNEL(smartblur);

enum { LUMA_BLUR, CHROMA_BLUR, ALPHA_BLUR, BLUR_COUNT };

typedef struct Smoothing {
    float radius, strength;
    int threshold;
} Smoothing;

typedef struct Smartblur {
    DetailFilter base;
    Smoothing smoothings[BLUR_COUNT];
} Smartblur;

#define STATE Smartblur
#define NAMES(kind, name, alias, field, help, ...) \
    OPTION(kind, name, field, help, __VA_ARGS__), OPTION(kind, alias, field, help, __VA_ARGS__)
/* Those that `follow` luma's do so at their default, which is one below the range. */
#define SMOOTHING_OPTIONS(name, letter, index, follow)                                                            \
    NAMES(FLOAT, name "_radius", letter "r", smoothings[index].radius, "standard deviation of the " name " blur", \
          .default_val.dbl = (follow) ? MIN_RADIUS - 1 : 1, .min = MIN_RADIUS - (follow), .max = MAX_RADIUS),     \
        NAMES(FLOAT, name "_strength", letter "s", smoothings[index].strength,                                    \
              "how much to blur " name "; negative sharpens", .default_val.dbl = (follow) ? -2 : 1,               \
              .min = -1 - (follow), .max = 1),                                                                    \
        NAMES(INT, name "_threshold", letter "t", smoothings[index].threshold,                                    \
              "positive keeps " name " edges, negative flat areas",                                               \
              .default_val.i64 = (follow) ? -MAX_THRESHOLD - 1 : 0, .min = -MAX_THRESHOLD - (follow),             \
              .max = MAX_THRESHOLD)
static const AVOption options[] = {
    SMOOTHING_OPTIONS("luma", "l", LUMA_BLUR, 0),
    SMOOTHING_OPTIONS("chroma", "c", CHROMA_BLUR, 1),
    SMOOTHING_OPTIONS("alpha", "a", ALPHA_BLUR, 1),
    COMMON_OPTIONS,
};

static Smoothing smoothing_for(const Smartblur *smartblur, const DetailPlane *plane)
{
    const bool is_luma = plane->index == 0 || video_matrix(plane->video) == AVCOL_SPC_RGB;
    const Smoothing luma = smartblur->smoothings[LUMA_BLUR];
    const Smoothing own = smartblur->smoothings[plane->index == ALPHA ? ALPHA_BLUR : is_luma ? LUMA_BLUR : CHROMA_BLUR];
    return (Smoothing){own.radius < MIN_RADIUS ? luma.radius : own.radius,
                       own.strength < -1 ? luma.strength : own.strength,
                       own.threshold < -MAX_THRESHOLD ? luma.threshold : own.threshold};
}

/* A short Gaussian, mixed with the sample itself. */
static BlurShape shape_of(const Smoothing *smoothing, double *weights)
{
    const double sigma = smoothing->radius;
    const int reach = smoothing->strength != 0 ? (int)(sigma * TAPS_PER_RADIUS + 0.5) / 2 : 0;
    double total = weights[0] = 1;
    for (int i = 1; i <= reach; i++) {
        weights[i] = exp(-0.5 * i * i / (sigma * sigma));
        total += 2 * weights[i];
    }
    for (int i = 0; i <= reach; i++)
        weights[i] *= smoothing->strength / total;
    weights[0] += 1.0 - smoothing->strength;
    return (BlurShape){reach, weights};
}

static int plan_thresholded(Smartblur *smartblur, const Layout *layout, const BlurShape *shape, int threshold,
                            Treatment *treatment)
{
    float weights[SMARTBLUR_MAX_REACH + 1] = {0};
    for (int i = 0; i <= shape->radius; i++)
        weights[i] = (float)shape->weights[i] * SMARTBLUR_WEIGHT_SCALE;
    const int table = detail_plan_add_table(&smartblur->base.plan, weights, sizeof(weights));
    /* Between its two passes, the stock filter has no room above white. */
    const float ceiling =
        smartblur->base.gpu.filter.as_stock ? ldexpf(SMARTBLUR_ROW_SCALE, layout->depth + layout->shift) : INFINITY;
    detail_add_step(treatment, &GPU_KERNEL(smartblur), STRIP_TILE_SAMPLES, STRIP_TILE_ROWS)->settings.smartblur =
        (SmartblurSettings){shape->radius, table, ceiling, ldexpf((float)threshold, layout->depth - 8)};
    return FFMIN(table, 0);
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    Smartblur *smartblur = state;
    const Smoothing smoothing = smoothing_for(smartblur, plane);
    double weights[SMARTBLUR_MAX_REACH + 1];
    const BlurShape shape = shape_of(&smoothing, weights);
    if (shape.radius && (smoothing.threshold || smoothing.strength < 0))
        return plan_thresholded(smartblur, plane->layout, &shape, smoothing.threshold, treatment);
    return plan_blur(&smartblur->base.plan, plane, &(Blur){shape, shape}, treatment);
}

const GpuFilterType smartblur_filter =
    DETAIL_FILTER("smartblur_cuvf", "Blur or sharpen, apart from edges or flat areas, on the GPU.", options, plan);

const Twin smartblur_twin = {"smartblur", &smartblur_filter.type};
