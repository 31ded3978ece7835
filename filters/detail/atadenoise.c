/* atadenoise_cuvf: adaptive temporal averaging. */
#include "engine/detail/detail_filter.h"
#include "engine/options.h"

/* This sigma gives every frame the same weight. */
#define MAX_SIGMA 32767

DECLARE_GPU_KERNEL(atadenoise);

typedef struct Atadenoise {
    DetailFilter base;
    int size;
    double step_limits[3], total_limits[3], sigmas[3];
    int planes, serial;
} Atadenoise;

#define STATE Atadenoise
#define LIMIT_OPTIONS(index)                                                                                           \
    OPTION_DOUBLE(#index "a", step_limits[index], 0.02, 0, 0.3, "a plane's limit on one frame's difference", RUNTIME), \
        OPTION_DOUBLE(#index "b", total_limits[index], 0.04, 0, 5, "a plane's limit on the sum of differences",        \
                      RUNTIME)
#define SIGMA_OPTION(index) \
    OPTION_DOUBLE(#index "s", sigmas[index], MAX_SIGMA, 0, MAX_SIGMA, "a plane's spread of weights", RUNTIME)
static const AVOption options[] = {
    LIMIT_OPTIONS(0),
    LIMIT_OPTIONS(1),
    LIMIT_OPTIONS(2),
    OPTION_INT("s", size, 9, 5, 2 * WINDOW_MAX_RADIUS + 1, "frames in the window"),
    OPTION(FLAGS, "p", planes, "planes to denoise, as bits", .default_val.i64 = 7, .max = 15, RUNTIME),
    OPTION_CHOICE("a", serial, "algorithm", 0, 0, 1, "whether a failure ends both sides (p) or its own (s)", RUNTIME),
    CHOICE("algorithm", "p", 0),
    CHOICE("algorithm", "s", 1),
    SIGMA_OPTION(0),
    SIGMA_OPTION(1),
    SIGMA_OPTION(2),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Atadenoise *atadenoise = (Atadenoise *)filter;
    detail_make_odd(filter, "s", &atadenoise->size);
    atadenoise->base.gpu.earlier = atadenoise->base.gpu.later = atadenoise->size / 2;
    return 0;
}

static float stored_limit(double share, const Layout *layout)
{
    return (float)(FFMAX((int)(share * (1 << layout->depth)), 1) << layout->shift);
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    const Atadenoise *atadenoise = state;
    const int index = plane->index == ALPHA ? 0 : plane->index;
    const int radius = atadenoise->size / 2;
    const double spread = radius * atadenoise->sigmas[index];
    if (!(atadenoise->planes & 1 << plane->index))
        return 0;
    DetailStep *step =
        detail_add_step(treatment, &GPU_KERNEL(atadenoise), ATADENOISE_TILE_SAMPLES, ATADENOISE_TILE_ROWS);
    step->settings.atadenoise = (AtadenoiseSettings){
        .radius = radius,
        .serial = atadenoise->serial,
        .step_limit = stored_limit(atadenoise->step_limits[index], plane->layout),
        .total_limit = stored_limit(atadenoise->total_limits[index], plane->layout),
        .falloff = atadenoise->sigmas[index] < MAX_SIGMA ? (float)(-0.5 * M_LOG2E / fmax(spread * spread, 1e-6)) : 0};
    return 0;
}

const GpuFilterType atadenoise_filter =
    DETAIL_FILTER("atadenoise_cuvf", "Denoise by adaptive temporal averaging on the GPU.", options, plan,
                  TEMPORAL_NEEDS, .init = init);

const Twin atadenoise_twin = {"atadenoise", &atadenoise_filter.type};
