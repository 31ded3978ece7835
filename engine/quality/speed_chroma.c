/* The speed_chroma feature: how much the local entropy of U and of V has changed, at a coarse scale. From Bampis,
 * Gupta, Soundararajan and Bovik, "SpEED-QA: Spatial Efficient Entropic Differencing for Image and Video Quality"
 * (2017). */
#include <math.h>

#include <libavutil/common.h>

#include "feature.h"
#include "speed_weights.h"

#define LEAST_SIDE (SPEED_PATCH_SIDE * SPEED_SPACING)

DECLARE_GPU_KERNEL(speed_shrink);
DECLARE_GPU_KERNEL(speed_moments);
DECLARE_GPU_KERNEL(speed_model);
DECLARE_GPU_KERNEL(speed_compare);

typedef struct Speed {
    Feature feature;
    double kernel_scale, prescale;
    char *prescaler;
    double noise, noise_margin;
    double ceiling;
    int weighting;

    GpuBuffer scratch, tables[2];
    SpeedShrinkParams shrink;
    SpeedMomentsParams moments;
    SpeedCompareParams compare;
} Speed;

#define AT(field) offsetof(Speed, field)
static const FeatureSetting settings[] = {
    {"speed_kernelscale", "ks", SETTING_NUMBER, AT(kernel_scale), 1, 0.1, 4, .names_scores = true},
    {"speed_prescale", "ps", SETTING_NUMBER, AT(prescale), 1, 0.1, 4, .names_scores = true},
    {"speed_prescale_method", "psm", SETTING_TEXT, AT(prescaler), .preset_text = "nearest", .names_scores = true},
    {"speed_sigma_nn", "snn", SETTING_NUMBER, AT(noise), 0.29, 0.1, 2, .names_scores = true},
    {"speed_nn_floor", "nnf", SETTING_NUMBER, AT(noise_margin), 0, 0, 1, .names_scores = true},
    {"speed_max_val", "mxv", SETTING_NUMBER, AT(ceiling), 1000, 0, 1000, .names_scores = true},
    {"speed_weight_var_mode", "wvm", SETTING_INT, AT(weighting), 0, 0, 6, .names_scores = true},
    {0},
};

/* By `weighting`; see SpeedCompareParams. */
static const float distorted_shares[][2] = {{0, 1}, {0, 0}, {1, 1}, {0.5F, 0.5F}, {0, 0.5F}, {0, 0.25F}, {0, 0.75F}};

static const ScoreName score_names[] = {
    {"Speed_chroma_feature_speed_chroma_u_score", "speed_chroma_u"},
    {"Speed_chroma_feature_speed_chroma_v_score", "speed_chroma_v"},
    {"Speed_chroma_feature_speed_chroma_uv_score", "speed_chroma_uv"},
    {0},
};

static SpeedAxis axis_for(const Speed *self, int count)
{
    return (SpeedAxis){count, (int)(count * self->prescale + 0.5), prescaler_named(self->prescaler),
                       self->kernel_scale};
}

static int least_pixels(const Speed *self, int chroma_shift)
{
    int count = 1;
    while (axis_for(self, count).scaled_count < LEAST_SIDE)
        count++;
    return count << chroma_shift;
}

static size_t size_of(const SpeedPlanes *planes)
{
    return sizeof(float) * SPEED_PLANES * planes->width * planes->height;
}

/* Where a patch can start, at any offset. */
static int positions_along(int count)
{
    return count - SPEED_PATCH_SIDE + 1;
}

static int patch_count(const Speed *self)
{
    return self->compare.detail.width * self->compare.detail.height / SPEED_PATCH;
}

static int lay_out(Speed *self, GpuStream *stream, const Layout *layout, int width, int height)
{
    SpeedPlanes small = {0, width, height};
    SpeedPlanes detail = {0, width - width % SPEED_PATCH_SIDE, height - height % SPEED_PATCH_SIDE};
    const int status = gpu_buffer_reserve(stream, &self->scratch,
                                          size_of(&small) + size_of(&detail) + SPEED_PLANES * sizeof(SpeedModel));
    small.address = self->scratch.address;
    detail.address = small.address + size_of(&small);

    const int positions = positions_along(detail.width) * positions_along(detail.height);
    const float *shares = distorted_shares[self->weighting];
    self->shrink =
        (SpeedShrinkParams){.small = small, .bytes = layout->bytes, .shift = layout->shift, .depth = layout->depth};
    self->moments = (SpeedMomentsParams){small, detail, .units_per_position = 1 / SPEED_MOMENT_UNIT / positions};
    speed_set_local_mean(&self->moments, self->kernel_scale);
    self->compare = (SpeedCompareParams){.detail = detail,
                                         .models = detail.address + size_of(&detail),
                                         .noise = self->noise,
                                         .faintest = SPEED_UNIT_ENTROPY +
                                                     SPEED_PATCH * log2((1 + self->noise_margin) * self->noise),
                                         .distorted_shares = {shares[0], shares[1]}};
    return status;
}

static int start(Feature *feature, GpuStream *stream, const PicturePair *pair)
{
    Speed *self = (Speed *)feature;
    const Layout *layout = &pair->reference.layout;
    const Component *luma = &pair->reference.components[0];
    /* libvmaf leaves out the chroma of an odd last column or row. */
    const SpeedAxis across = axis_for(self, luma->x.count >> layout->chroma_shift_x);
    const SpeedAxis down = axis_for(self, luma->y.count >> layout->chroma_shift_y);
    if (!across.prescaler)
        return FEATURE_ERROR(
            &self->feature,
            "speed_chroma.speed_prescale_method must be nearest, bilinear, bicubic or lanczos4, not '%.40s'.",
            self->prescaler);
    if (!layout->has_chroma)
        return FEATURE_ERROR(&self->feature,
                             "speed_chroma needs colour, and the pictures are grey. Convert them to yuv420p.");
    if (across.scaled_count < LEAST_SIDE || down.scaled_count < LEAST_SIDE)
        return FEATURE_ERROR(&self->feature, "speed_chroma needs pictures of at least %dx%d, not %dx%d.",
                             least_pixels(self, layout->chroma_shift_x), least_pixels(self, layout->chroma_shift_y),
                             luma->x.count, luma->y.count);

    feature->result_size = sizeof(SpeedResults);
    int status = lay_out(self, stream, layout, across.scaled_count / SPEED_SPACING, down.scaled_count / SPEED_SPACING);
    if (status >= 0)
        status = speed_write_weights(stream, &across, &self->tables[0], &self->shrink.across);
    return status < 0 ? status : speed_write_weights(stream, &down, &self->tables[1], &self->shrink.down);
}

static int measure(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results)
{
    Speed *self = (Speed *)feature;
    for (int i = 0; i < SPEED_PLANES; i++)
        self->shrink.sources[i] = (i % 2 ? &pair->distorted : &pair->reference)->components[1 + i / 2].grid;
    self->moments.results = self->compare.results = results;
    const SpeedModelParams model = {results, self->compare.models};

    const SpeedPlanes *small = &self->moments.small;
    const SpeedPlanes *detail = &self->moments.detail;
    const GpuGrid outputs = {blocks_for(small->width * SPEED_SHRINK_LANES, SPEED_SHRINK_THREADS), small->height, 32,
                             SPEED_SHRINK_THREADS / 32, SPEED_PLANES};
    const GpuGrid tiles = {blocks_for(positions_along(detail->width), SPEED_TILE_COLUMNS),
                           blocks_for(positions_along(detail->height), SPEED_TILE_ROWS), 32, SPEED_MOMENTS_WARPS,
                           SPEED_PLANES};
    const GpuGrid patches = {blocks_for(patch_count(self), 32), 2, 32, 2};
    int status = gpu_launch(stream, &GPU_KERNEL(speed_shrink), outputs, &self->shrink);
    if (status >= 0)
        status = gpu_launch(stream, &GPU_KERNEL(speed_moments), tiles, &self->moments);
    if (status >= 0)
        status = gpu_launch(stream, &GPU_KERNEL(speed_model), (GpuGrid){SPEED_PLANES, 1, 32, 1}, &model);
    return status < 0 ? status : gpu_launch(stream, &GPU_KERNEL(speed_compare), patches, &self->compare);
}

/* A channel that is singular in either picture scores 0, and is left out of the mean of the two. */
static void score(Feature *feature, const void *bytes, double *scores)
{
    const Speed *self = (Speed *)feature;
    const SpeedResults *results = bytes;
    double sum = 0;
    int measured = 0;
    for (int i = 0; i < 2; i++) {
        const double mean = results->differences[i] * SPEED_SCORE_UNIT / patch_count(self);
        scores[i] = fmin(mean, self->ceiling);
        sum += mean;
        measured += !results->singular[2 * i] && !results->singular[2 * i + 1];
    }
    scores[2] = fmin(sum / FFMAX(measured, 1), self->ceiling);
}

static void close_buffers(Feature *feature, GpuStream *stream)
{
    Speed *self = (Speed *)feature;
    gpu_buffer_free(stream, &self->scratch);
    for (int i = 0; i < 2; i++)
        gpu_buffer_free(stream, &self->tables[i]);
}

const FeatureType speed_chroma_feature = {.name = "speed_chroma",
                                          .size = sizeof(Speed),
                                          .settings = settings,
                                          .scores = score_names,
                                          .start = start,
                                          .measure = measure,
                                          .score = score,
                                          .close = close_buffers};
