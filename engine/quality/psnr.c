/* The psnr feature. Unlike psnr_cuvf, it has a ceiling, and leaves out the chroma of an odd last row or column. */
#include <float.h>
#include <math.h>

#include "engine/measure/reduction.h"
#include "feature.h"

typedef struct Psnr {
    Feature feature;
    int with_chroma, with_errors, with_totals, has_reduced_peak;
    double least_error;

    Reduction reduction;
    int components;
    double peak, ceilings[3];
    Total totals[3]; /* over all frames */
} Psnr;

static const FeatureSetting settings[] = {
    {"enable_chroma", NULL, SETTING_BOOL, offsetof(Psnr, with_chroma), 1},
    {"enable_mse", NULL, SETTING_BOOL, offsetof(Psnr, with_errors)},
    {"enable_apsnr", NULL, SETTING_BOOL, offsetof(Psnr, with_totals)},
    {"reduced_hbd_peak", NULL, SETTING_BOOL, offsetof(Psnr, has_reduced_peak)},
    {"min_sse", NULL, SETTING_NUMBER, offsetof(Psnr, least_error), 0, 0, DBL_MAX},
    {0},
};

static const ScoreName score_names[] = {
    {"psnr_y", "psnr_y"},
    {"mse_y", "mse_y"},
    {"psnr_cb", "psnr_cb"},
    {"mse_cb", "mse_cb"},
    {"psnr_cr", "psnr_cr"},
    {"mse_cr", "mse_cr"},
    {0},
};

static const ScoreName total_names[] = {
    {"apsnr_y", "apsnr_y"}, {"apsnr_cb", "apsnr_cb"}, {"apsnr_cr", "apsnr_cr"}, {0}};

static Image with_whole_chroma(Image image)
{
    for (int i = 1; i < 3; i++) {
        image.components[i].x.count = image.components[0].x.count >> image.layout.chroma_shift_x;
        image.components[i].y.count = image.components[0].y.count >> image.layout.chroma_shift_y;
    }
    return image;
}

static double decibels(const Psnr *self, double mean_error)
{
    return 10 * log10(self->peak * self->peak / mean_error);
}

static int start(Feature *feature, GpuStream *stream, const PicturePair *pair)
{
    Psnr *self = (Psnr *)feature;
    (void)stream;
    const Image image = with_whole_chroma(pair->reference);
    const int depth = image.layout.depth;
    const bool has_chroma = image.layout.has_chroma && image.components[1].x.count && image.components[1].y.count;
    self->components = self->with_chroma && has_chroma ? 3 : 1;
    self->peak = self->has_reduced_peak ? 255 << (depth - 8) : (1 << depth) - 1;
    for (int i = 0; i < self->components; i++) {
        const double area = (double)image.components[i].x.count * image.components[i].y.count;
        self->ceilings[i] = self->least_error > 0 ? ceil(decibels(self, self->least_error / area)) : 6 * depth + 12;
    }
    self->reduction = (Reduction){SQUARED_ERROR, (1U << self->components) - 1};
    feature->result_size = reduction_result_size(&self->reduction, &image);
    return 0;
}

static int measure(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results)
{
    const Image images[] = {with_whole_chroma(pair->reference), with_whole_chroma(pair->distorted)};
    return reduction_run_into(&((Psnr *)feature)->reduction, stream, images, results);
}

static void score(Feature *feature, const void *results, double *scores)
{
    Psnr *self = (Psnr *)feature;
    Reduction finished = self->reduction;
    finished.readback = &(Readback){.bytes = (void *)results};
    for (int i = 0; i < self->components; i++) {
        const Total total = reduction_total_of(&finished, i);
        const double error = total.sum / total.terms;
        *scores++ = fmin(decibels(self, fmax(error, 1e-16)), self->ceilings[i]);
        *scores++ = self->with_errors ? error : NAN;
        self->totals[i].sum += total.sum;
        self->totals[i].terms += total.terms;
    }
}

/* The ceiling is what half a code of error in the whole job would give. */
static void sum_up(Feature *feature, double *totals)
{
    const Psnr *self = (Psnr *)feature;
    for (int i = 0; self->with_totals && i < self->components; i++) {
        const Total *total = &self->totals[i];
        totals[i] = fmin(decibels(self, total->sum / total->terms), ceil(decibels(self, 0.5 / total->terms)));
    }
}

const FeatureType psnr_feature = {.name = "psnr",
                                  .size = sizeof(Psnr),
                                  .settings = settings,
                                  .scores = score_names,
                                  .temporal = true,
                                  .start = start,
                                  .measure = measure,
                                  .score = score,
                                  .totals = total_names,
                                  .sum_up = sum_up};
