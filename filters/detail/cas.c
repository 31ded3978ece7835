/* cas_cuvf: contrast adaptive sharpening. */
#include "engine/detail/detail_filter.h"
#include "engine/options.h"

/* At strengths 0 and 1. */
#define MOST_SOFTNESS 12
#define LEAST_SOFTNESS 0.01

DECLARE_GPU_KERNEL(cas_8);
DECLARE_GPU_KERNEL(cas_16);

typedef struct Cas {
    DetailFilter base;
    double strength;
    int planes;
} Cas;

#define STATE Cas
static const AVOption options[] = {
    OPTION_DOUBLE("strength", strength, 0, 0, 1, "how much to sharpen", RUNTIME),
    OPTION(FLAGS, "planes", planes, "planes to sharpen, as bits", .default_val.i64 = 7, .max = 15, RUNTIME),
    COMMON_OPTIONS,
};

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    const Cas *cas = state;
    if (!(cas->planes & 1 << plane->index))
        return 0;
    DetailStep *step = detail_add_step(treatment, plane->layout->bytes == 1 ? &GPU_KERNEL(cas_8) : &GPU_KERNEL(cas_16),
                                       CAS_TILE_SAMPLES, CAS_TILE_ROWS);
    step->settings.cas.softness = (float)(MOST_SOFTNESS + (LEAST_SOFTNESS - MOST_SOFTNESS) * cas->strength);
    return 0;
}

const GpuFilterType cas_filter = DETAIL_FILTER("cas_cuvf", "Sharpen adaptively to contrast on the GPU.", options, plan);

const Twin cas_twin = {"cas", &cas_filter.type};
