/* Visual information fidelity at four scales: how much of the reference's information the distorted picture keeps. */
#include "kernels/quality/vif.h"

#include "hwctx/memory.h"
#include "luma.h"

#define SMALLEST_SIDE 16 /* each scale must be wider than its window's radius */

DECLARE_GPU_KERNEL(vif_scale0_8);
DECLARE_GPU_KERNEL(vif_scale0_16);
DECLARE_GPU_KERNEL(vif_scale1);
DECLARE_GPU_KERNEL(vif_scale2);
DECLARE_GPU_KERNEL(vif_scale3);

typedef struct Vif {
    Feature feature;
    int debug, skips_first_scale;
    double gain_limit;
    int width, height;
    GpuBuffer pyramid;
    SampleGrid levels[VIF_SCALES + 1]; /* the first and last stay empty */
} Vif;

static const FeatureSetting settings[] = {
    {"debug", NULL, SETTING_BOOL, offsetof(Vif, debug), 0, 0, 1},
    {"vif_enhn_gain_limit", "egl", SETTING_NUMBER, offsetof(Vif, gain_limit), 100, 1, 100, .names_scores = true},
    {"vif_skip_scale0", "ssclz", SETTING_BOOL, offsetof(Vif, skips_first_scale), 0, 0, 1, .names_scores = true},
    {0},
};

enum { OVERALL = VIF_SCALES, OVERALL_FRACTION, SCALE_FRACTIONS = OVERALL_FRACTION + 2 };
static const ScoreName score_names[] = {
    {"VMAF_integer_feature_vif_scale0_score", "integer_vif_scale0"},
    {"VMAF_integer_feature_vif_scale1_score", "integer_vif_scale1"},
    {"VMAF_integer_feature_vif_scale2_score", "integer_vif_scale2"},
    {"VMAF_integer_feature_vif_scale3_score", "integer_vif_scale3"},
    OWN_KEY("integer_vif"),
    FRACTION_KEYS("integer_vif", ""),
    FRACTION_KEYS("integer_vif", "_scale0"),
    FRACTION_KEYS("integer_vif", "_scale1"),
    FRACTION_KEYS("integer_vif", "_scale2"),
    FRACTION_KEYS("integer_vif", "_scale3"),
    {0},
};

static const GpuKernel *kernel_for(int scale, const PicturePair *pair)
{
    static const GpuKernel *const kernels[VIF_SCALES] = {&GPU_KERNEL(vif_scale0_16), &GPU_KERNEL(vif_scale1),
                                                         &GPU_KERNEL(vif_scale2), &GPU_KERNEL(vif_scale3)};
    return !scale && pair->reference.layout.bytes == 1 ? &GPU_KERNEL(vif_scale0_8) : kernels[scale];
}

static int start(Feature *feature, GpuStream *stream, const PicturePair *pair)
{
    Vif *vif = (Vif *)feature;
    int status = luma_size(feature, pair, SMALLEST_SIDE, &vif->width, &vif->height);
    if (status < 0)
        return status;
    size_t size = 0;
    for (int scale = 1; scale < VIF_SCALES; scale++)
        vif->levels[scale] = plan_grid(&size, vif->width >> scale, vif->height >> scale, sizeof(uint32_t));
    status = gpu_buffer_reserve(stream, &vif->pyramid, size);
    for (int scale = 1; scale < VIF_SCALES; scale++)
        vif->levels[scale].address += vif->pyramid.address;
    feature->result_size = sizeof(WideSum[VIF_SCALES][VIF_SUMS]);
    return status;
}

static int measure(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results)
{
    const Vif *vif = (Vif *)feature;
    int status = 0;
    for (int scale = 0; scale < VIF_SCALES && status >= 0; scale++) {
        const VifParams params = {.pictures = luma_of(pair),
                                  .words = vif->levels[scale],
                                  .halved = vif->levels[scale + 1],
                                  .sums = results + scale * sizeof(WideSum[VIF_SUMS]),
                                  .width = vif->width >> scale,
                                  .height = vif->height >> scale,
                                  .gain_limit = (float)vif->gain_limit};
        const GpuGrid grid = {blocks_for(params.width, VIF_TILE_WIDTH), blocks_for(params.height, VIF_TILE_HEIGHT),
                              VIF_THREADS, 1};
        status = gpu_launch(stream, kernel_for(scale, pair), grid, &params);
    }
    return status;
}

/* A flat sample offers one bit, and loses the distorted picture's share of the greatest possible variance. */
static Fraction information_kept(const WideSum *sums)
{
    const double greatest_variance = 127.5 * 127.5 * VIF_VARIANCE;
    const double flat = wide_sum_value(sums[VIF_FLAT_SAMPLES]);
    const double lost = wide_sum_value(sums[VIF_FLAT_VARIANCE]) / greatest_variance;
    return (Fraction){wide_sum_value(sums[VIF_KEPT_INFORMATION]) / VIF_BIT + flat - lost,
                      wide_sum_value(sums[VIF_OFFERED_INFORMATION]) / VIF_BIT + flat};
}

static void score(Feature *feature, const void *results, double *scores)
{
    const Vif *vif = (Vif *)feature;
    Fraction all = {0};
    for (int scale = 0; scale < VIF_SCALES; scale++) {
        Fraction kept = {0, -1}; /* libvmaf's mark for a skipped scale */
        scores[scale] = 0;
        if (scale || !vif->skips_first_scale) {
            kept = information_kept((const WideSum *)results + scale * VIF_SUMS);
            scores[scale] = kept.numerator / kept.denominator;
            all.numerator += kept.numerator;
            all.denominator += kept.denominator;
        }
        if (vif->debug)
            give_fraction(&scores[SCALE_FRACTIONS + 2 * scale], kept);
    }
    if (vif->debug) {
        scores[OVERALL] = all.numerator / all.denominator;
        give_fraction(&scores[OVERALL_FRACTION], all);
    }
}

static void close_vif(Feature *feature, GpuStream *stream)
{
    gpu_buffer_free(stream, &((Vif *)feature)->pyramid);
}

const FeatureType vif_feature = {
    .name = "vif",
    .size = sizeof(Vif),
    .settings = settings,
    .scores = score_names,
    .start = start,
    .measure = measure,
    .score = score,
    .close = close_vif,
};
