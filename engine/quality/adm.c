/* ADM: the share of the reference's visible detail that survives (adm2), what was added (aim), and a mix (adm3). */
#include <math.h>

#include "hwctx/memory.h"
#include "luma.h"
#include "sensitivity.h"

#define SMALLEST_SIDE 33 /* the last scale needs three coefficients each way */

DECLARE_GPU_KERNEL(adm_scale0_8);
DECLARE_GPU_KERNEL(adm_scale0_16);
DECLARE_GPU_KERNEL(adm_later_scale);

typedef struct Adm {
    Feature feature;
    int debug, skips_added, skips_first_scale;
    Viewing viewing;
    double barten_scale, barten_diagonal_scale; /* as in libvmaf, the other curves ignore these */
    double loss_weight, gain_limit, noise_weight, lowest;
    Sensitivity sensitivities[ADM_SCALES];
    AdmParams scales[ADM_SCALES];
    GpuBuffer pyramid;
} Adm;

#define NAMING(name, alias, kind, field, preset, least, most)                              \
    {                                                                                      \
        name, alias, kind, offsetof(Adm, field), preset, least, most, .names_scores = true \
    }
static const FeatureSetting settings[] = {
    {"debug", NULL, SETTING_BOOL, offsetof(Adm, debug), 0, 0, 1},
    {"adm_skip_aim", NULL, SETTING_BOOL, offsetof(Adm, skips_added), 0, 0, 1},
    NAMING("adm_csf_scale", "scf", SETTING_NUMBER, barten_scale, 1, 0, 50),
    NAMING("adm_csf_diag_scale", "scfd", SETTING_NUMBER, barten_diagonal_scale, 1, 0, 50),
    NAMING("adm_dlm_weight", "dlmw", SETTING_NUMBER, loss_weight, 0.5, 0, 1),
    NAMING("adm_enhn_gain_limit", "egl", SETTING_NUMBER, gain_limit, 100, 1, 100),
    NAMING("adm_norm_view_dist", "nvd", SETTING_NUMBER, viewing.distance, 3, 0.75, 24),
    NAMING("adm_ref_display_height", "rdh", SETTING_INT, viewing.display_rows, 1080, 1, 4320),
    NAMING("adm_csf_mode", "csf", SETTING_INT, viewing.curve, CURVE_WATSON, CURVE_WATSON, CURVE_REFITTED_BLEND),
    NAMING("adm_noise_weight", "nw", SETTING_NUMBER, noise_weight, 0.03125, 0, 1500),
    NAMING("adm_skip_scale0", "ssz", SETTING_BOOL, skips_first_scale, 0, 0, 1),
    NAMING("adm_min_val", "min", SETTING_NUMBER, lowest, 0, 0, 1),
    {0},
};

enum {
    ADM2,
    AIM,
    ADM3,
    SCALES,
    OVERALL = SCALES + ADM_SCALES,
    OVERALL_FRACTION,
    SCALE_FRACTIONS = OVERALL_FRACTION + 2
};
static const ScoreName score_names[] = {
    {"VMAF_integer_feature_adm2_score", "integer_adm2"},
    {"VMAF_integer_feature_aim_score", "integer_aim"},
    {"VMAF_integer_feature_adm3_score", "integer_adm3"},
    OWN_KEY("integer_adm_scale0"),
    OWN_KEY("integer_adm_scale1"),
    OWN_KEY("integer_adm_scale2"),
    OWN_KEY("integer_adm_scale3"),
    OWN_KEY("integer_adm"),
    FRACTION_KEYS("integer_adm", ""),
    FRACTION_KEYS("integer_adm", "_scale0"),
    FRACTION_KEYS("integer_adm", "_scale1"),
    FRACTION_KEYS("integer_adm", "_scale2"),
    FRACTION_KEYS("integer_adm", "_scale3"),
    {0},
};

/* libvmaf's fixed point: the bits that each step drops, and the bits of fraction that coefficients are left with.
 * Scale 0's first pass drops as many as the pictures have. */
static const struct {
    int down, across, square, fraction;
} precisions[ADM_SCALES] = {{0, 16, 0, 6}, {0, 15, 31, 21}, {16, 16, 30, 19}, {16, 15, 31, 18}};

static const GpuKernel *kernel_for(int scale, const PicturePair *pair)
{
    if (scale)
        return &GPU_KERNEL(adm_later_scale);
    return pair->reference.layout.bytes == 1 ? &GPU_KERNEL(adm_scale0_8) : &GPU_KERNEL(adm_scale0_16);
}

/* A tenth on each side does not count. */
static int border_of(int count)
{
    return (int)(count * 0.1 - 0.5);
}

/* Returns the size of the pyramid. */
static size_t plan_scales(Adm *adm, int width, int height, int depth)
{
    size_t size = 0;
    for (int scale = 0; scale < ADM_SCALES; scale++) {
        AdmParams *params = &adm->scales[scale];
        *params = (AdmParams){.source_width = width,
                              .source_height = height,
                              .shift_down = scale ? precisions[scale].down : depth,
                              .shift_across = precisions[scale].across,
                              .gain_limit = (uint32_t)ceil(ldexp(adm->gain_limit, ADM_GAIN_BITS)),
                              .square_scale = ldexpf(1, -precisions[scale].square),
                              .square_bias = scale ? 1 : 0};
        params->width = width = (width + 1) / 2;
        params->height = height = (height + 1) / 2;
        params->border_x = border_of(width);
        params->border_y = border_of(height);
        for (int band = 0; band < ADM_BANDS; band++)
            params->weights[band] = adm->sensitivities[scale].weights[band];
        if (scale + 1 < ADM_SCALES)
            params->approximations = plan_grid(&size, width, height, sizeof(int32_t[2]));
    }
    return size;
}

static int start(Feature *feature, GpuStream *stream, const PicturePair *pair)
{
    Adm *adm = (Adm *)feature;
    int width, height;
    int status = find_sensitivities(&adm->viewing, adm->sensitivities, feature->log);
    if (status < 0 || (status = luma_size(feature, pair, SMALLEST_SIDE, &width, &height)) < 0)
        return status;
    status = gpu_buffer_reserve(stream, &adm->pyramid, plan_scales(adm, width, height, pair->reference.layout.depth));
    for (int scale = 1; scale < ADM_SCALES; scale++) {
        adm->scales[scale - 1].approximations.address += adm->pyramid.address;
        adm->scales[scale].finer = adm->scales[scale - 1].approximations;
    }
    feature->result_size = sizeof(WideSum[ADM_SCALES][ADM_PARTS][ADM_BANDS]);
    return status;
}

static int measure(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results)
{
    const Adm *adm = (Adm *)feature;
    int status = 0;
    for (int scale = 0; scale < ADM_SCALES && status >= 0; scale++) {
        AdmParams params = adm->scales[scale];
        params.pictures = luma_of(pair);
        params.sums = results + scale * sizeof(WideSum[ADM_PARTS][ADM_BANDS]);
        const GpuGrid grid = {blocks_for(params.width, ADM_TILE), blocks_for(params.height, ADM_TILE), 32, ADM_WARPS};
        status = gpu_launch(stream, kernel_for(scale, pair), grid, &params);
    }
    return status;
}

/* The sum of the three bands' 3-norms, weighed by the eye's sensitivity. */
static double norm_of(const Adm *adm, const WideSum *results, int scale, int part)
{
    const int fraction = precisions[scale].fraction;
    double norm = 0;
    for (int band = 0; band < ADM_BANDS; band++) {
        const double cubes = wide_sum_value(results[(scale * ADM_PARTS + part) * ADM_BANDS + band]);
        const int weighed_fraction = fraction + ADM_WEIGHT_BITS(!scale, band) - (scale ? ADM_WEIGHING_SHIFT : 0);
        if (part == ADM_ORIGINAL)
            norm +=
                cbrt(ldexp(cubes, precisions[scale].square - 3 * fraction)) * adm->sensitivities[scale].factors[band];
        else
            norm += cbrt(ldexp(cubes, ADM_SQUARE_SHIFT(!scale, band) - 3 * weighed_fraction));
    }
    return norm;
}

/* Added to both halves of the ratio, it keeps a picture with little detail near 1. */
static double noise_floor(const Adm *adm, int scale)
{
    const AdmParams *params = &adm->scales[scale];
    const double area = (double)(params->width - 2 * params->border_x) * (params->height - 2 * params->border_y);
    return ADM_BANDS * cbrt(area * adm->noise_weight);
}

static void score(Feature *feature, const void *results, double *scores)
{
    const Adm *adm = (Adm *)feature;
    Fraction all = {0};
    double added = 0;
    for (int scale = 0; scale < ADM_SCALES; scale++) {
        Fraction detail = {0, 1e-10}; /* libvmaf's mark for a skipped scale */
        if (scale || !adm->skips_first_scale) {
            detail.numerator = norm_of(adm, results, scale, ADM_RESTORED) + noise_floor(adm, scale);
            detail.denominator = norm_of(adm, results, scale, ADM_ORIGINAL) + noise_floor(adm, scale);
            added += adm->skips_added ? 0 : norm_of(adm, results, scale, ADM_ADDED);
            all.numerator += detail.numerator;
            all.denominator += detail.denominator;
        }
        scores[SCALES + scale] = detail.denominator ? detail.numerator / detail.denominator : 1;
        if (adm->debug)
            give_fraction(&scores[SCALE_FRACTIONS + 2 * scale], detail);
    }
    scores[ADM2] = all.denominator ? all.numerator / all.denominator : 1;
    scores[AIM] = all.denominator ? added / all.denominator : 0;
    scores[ADM3] = fmax(scores[ADM2] * adm->loss_weight + (1 - scores[AIM]) * (1 - adm->loss_weight), adm->lowest);
    if (adm->debug) {
        scores[OVERALL] = scores[ADM2];
        give_fraction(&scores[OVERALL_FRACTION], all);
    }
}

static void close_adm(Feature *feature, GpuStream *stream)
{
    gpu_buffer_free(stream, &((Adm *)feature)->pyramid);
}

const FeatureType adm_feature = {
    .name = "adm",
    .size = sizeof(Adm),
    .settings = settings,
    .scores = score_names,
    .start = start,
    .measure = measure,
    .score = score,
    .close = close_adm,
};
