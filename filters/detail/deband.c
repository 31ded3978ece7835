/* deband_cuvf: hides banding by averaging distant samples where the picture is nearly flat. */
#include <libavutil/mem.h>

#include "engine/detail/detail_filter.h"
#include "engine/options.h"

#define MAX_RANGE 16384
#define PATTERN_PIXELS (DEBAND_PATTERN_SIDE * DEBAND_PATTERN_SIDE)
/* So that a right angle given as 1.5708 keeps the whole distance. */
#define SLACK 1e-6

DECLARE_GPU_KERNEL(deband);

typedef struct Deband {
    DetailFilter base;
    double thresholds[4];
    int range;
    double direction;
    int blur, coupling;
} Deband;

#define STATE Deband
#define THRESHOLD_OPTION(name, index) \
    OPTION_DOUBLE(name, thresholds[index], 0.02, 0.00003, 0.5, "a plane's threshold, as a share of its range", RUNTIME)
static const AVOption options[] = {
    THRESHOLD_OPTION("1thr", 0),
    THRESHOLD_OPTION("2thr", 1),
    THRESHOLD_OPTION("3thr", 2),
    THRESHOLD_OPTION("4thr", 3),
    OPTION_INT("range", range, 16, -MAX_RANGE, MAX_RANGE, "largest distance; negative for a fixed one", RUNTIME),
    OPTION_INT("r", range, 16, -MAX_RANGE, MAX_RANGE, "largest distance; negative for a fixed one", RUNTIME),
    OPTION_DOUBLE("direction", direction, 2 * M_PI, -2 * M_PI, 2 * M_PI, "largest angle; negative for a fixed one",
                  RUNTIME),
    OPTION_DOUBLE("d", direction, 2 * M_PI, -2 * M_PI, 2 * M_PI, "largest angle; negative for a fixed one", RUNTIME),
    OPTION_BOOL("blur", blur, 1, "hold the average against the threshold, not each sample", RUNTIME),
    OPTION_BOOL("b", blur, 1, "hold the average against the threshold, not each sample", RUNTIME),
    OPTION_BOOL("coupling", coupling, 0, "change a pixel only if all its components pass", RUNTIME),
    OPTION_BOOL("c", coupling, 0, "change a pixel only if all its components pass", RUNTIME),
    COMMON_OPTIONS,
};

/* From 0 to 1, by the minimal standard generator. */
static double next_random(uint32_t *state)
{
    *state = (uint32_t)(*state * UINT64_C(48271) % INT32_MAX);
    return (double)*state / INT32_MAX;
}

static int make_pattern(Deband *deband, int channels, DebandSettings *settings)
{
    uint32_t *pattern = av_malloc_array(PATTERN_PIXELS, channels * sizeof(*pattern));
    if (!pattern)
        return AVERROR(ENOMEM);
    uint32_t state = 1;
    for (int i = 0; i < PATTERN_PIXELS; i++) {
        const double near = next_random(&state);
        const double turn = next_random(&state);
        const int distance = deband->range < 0 ? -deband->range : (int)(near * deband->range);
        const double angle = deband->direction < 0 ? -deband->direction : turn * deband->direction;
        const int across = (int)(distance * fabs(cos(angle)) + SLACK);
        const int down = (int)(distance * fabs(sin(angle)) + SLACK);
        settings->reach = FFMAX3(settings->reach, across, down);
        for (int channel = 0; channel < channels; channel++)
            pattern[i * channels + channel] = across | down << 16;
    }
    settings->pattern =
        detail_plan_add_table(&deband->base.plan, pattern, PATTERN_PIXELS * channels * (int)sizeof(*pattern));
    av_free(pattern);
    return FFMIN(settings->pattern, 0);
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    Deband *deband = state;
    const Layout *layout = plane->layout;
    if (deband->coupling && layout->chroma_shift_x)
        return FILTER_ERROR(deband, "coupling needs 4:4:4 or RGB: put scale_cuvf=format=yuv444p or yuv444p16 first.");
    DebandSettings *settings =
        &detail_add_step(treatment, &GPU_KERNEL(deband), DEBAND_TILE_SAMPLES, DEBAND_TILE_ROWS(layout->bytes))
             ->settings.deband;
    settings->by_average = deband->blur;
    settings->coupled_count = deband->coupling && layout->has_chroma ? 3 + layout->has_alpha : 0;
    const double *thresholds = &deband->thresholds[settings->coupled_count ? 0 : plane->index];
    for (int i = 0; i < FFMAX(settings->coupled_count, 1); i++)
        settings->thresholds[i] = (int)(thresholds[i] * ((1 << layout->depth) - 1));
    return make_pattern(deband, plane->channels, settings);
}

const GpuFilterType deband_filter = DETAIL_FILTER("deband_cuvf", "Hide banding on the GPU.", options, plan);

const Twin deband_twin = {"deband", &deband_filter.type};
