#include "resampler.h"

#include <math.h>
#include <stddef.h>

#define MAX_CUBIC_PARAMETER 10
#define MAX_LOBES 25
#define MAX_SHARPNESS 100
/* A Gaussian ends where it has halved this often, or else where swscale's does. */
#define GAUSS_HALVINGS 12
#define MAX_GAUSS_RADIUS 4.5

static double triangle(const double *params, double x)
{
    (void)params;
    return 1 - x;
}

/* The interpolating cubic whose slope at the first neighbour is -c. */
static double cardinal(double x, double c)
{
    return x < 1 ? ((2 - c) * x + c - 3) * x * x + 1 : c * (1 - x) * (2 - x) * (2 - x);
}

/* Mitchell and Netravali's family: B leads from a cardinal cubic to the B-spline. */
static double cubic(const double *params, double x)
{
    if (params[0] == 0)
        return cardinal(x, params[1]);
    const double b_spline = x < 1 ? (x / 2 - 1) * x * x + 2.0 / 3 : (2 - x) * (2 - x) * (2 - x) / 6;
    return cardinal(x, params[1]) + params[0] * (b_spline - cardinal(x, 0));
}

static double sinc(const double *params, double x)
{
    (void)params;
    return x < 1e-9 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static double lanczos(const double *params, double x)
{
    return sinc(NULL, x) * sinc(NULL, x / params[0]);
}

/* These three are the natural cubic splines through four, six and eight samples. */
static double spline16(const double *params, double x)
{
    (void)params;
    const double t = x - floor(x);
    return (1 - t) * (x < 1 ? 1 + t * (0.8 - t) : t * (5 * t - 7) / 15);
}

static double spline36(const double *params, double x)
{
    (void)params;
    const double t = x - floor(x);
    if (x < 1)
        return (1 - t) * (1 + t * (206 - 247 * t) / 209);
    return t * (1 - t) * (26 - 19 * t) * (x < 2 ? -6 : 1) / 209;
}

static double spline64(const double *params, double x)
{
    (void)params;
    const double t = x - floor(x);
    if (x < 1)
        return (1 - t) * (1 + t * (2908 - 3479 * t) / 2911);
    return t * (1 - t) * (97 - 71 * t) * (x < 2 ? -24 : x < 3 ? 6 : -1) / 2911;
}

static double gauss(const double *params, double x)
{
    return exp2(-params[0] * x * x);
}

/* A raised cosine. Powers below 1 make it more of a box. */
static double cosine(const double *params, double x)
{
    const double wave = cos(M_PI * x);
    return 1 + copysign(pow(fabs(wave), params[0]), wave);
}

static const struct {
    double (*shape)(const double *params, double distance);
    double radius;
    double params[2];
} kernels[RESAMPLE_KERNEL_COUNT] = {
    [RESAMPLE_BILINEAR] = {triangle, 1},
    [RESAMPLE_BICUBIC] = {cubic, 2, {0, 0.5}},
    [RESAMPLE_BICUBIC_SHARP] = {cubic, 2, {0, 0.6}},
    [RESAMPLE_BICUBLIN] = {cubic, 2, {0, 0.6}},
    [RESAMPLE_ANY_CUBIC] = {cubic, 2},
    [RESAMPLE_LANCZOS] = {lanczos, 3, {3}},
    [RESAMPLE_ANY_LANCZOS] = {lanczos},
    [RESAMPLE_SPLINE16] = {spline16, 2},
    [RESAMPLE_SPLINE36] = {spline36, 3},
    [RESAMPLE_SPLINE64] = {spline64, 4},
    [RESAMPLE_SINC] = {sinc, 10},
    [RESAMPLE_GAUSS] = {gauss, .params = {3}},
    [RESAMPLE_COSINE] = {cosine, 1, {1}},
};

const char *resampler_tune(Resampler *resampler, double first, double second)
{
    const ResampleKernel kernel = (ResampleKernel)resampler->kernel;
    const double *usual = kernels[kernel].params;
    first = isnan(first) ? usual[0] : first;
    second = isnan(second) || kernels[kernel].shape != cubic ? usual[1] : second;
    *resampler = (Resampler){kernel};
    if (kernel < FIRST_TUNED_KERNEL && first == usual[0] && second == usual[1])
        return NULL;

    if (kernels[kernel].shape == cubic) {
        *resampler = (Resampler){kernel == RESAMPLE_BICUBLIN ? kernel : RESAMPLE_ANY_CUBIC, {first, second}};
        return fmax(fabs(first), fabs(second)) <= MAX_CUBIC_PARAMETER ? NULL : "B and C from -10 to 10";
    }
    if (kernel == RESAMPLE_LANCZOS) {
        *resampler = (Resampler){RESAMPLE_ANY_LANCZOS, {first}};
        return first >= 1 && first <= MAX_LOBES ? NULL : "from 1 to 25 lobes";
    }
    if (kernel < FIRST_TUNED_KERNEL)
        return NULL;
    resampler->params[0] = first;
    return first >= 0 && first <= MAX_SHARPNESS ? NULL : "a value from 0 to 100";
}

double resampler_radius(const Resampler *resampler, double step)
{
    const double widening = fmax(step, 1);
    const double radius = kernels[resampler->kernel].radius * widening;
    switch (resampler->kernel) {
    case RESAMPLE_AREA:
        return 0.5 * (step + 1);
    case RESAMPLE_ANY_LANCZOS:
        return resampler->params[0] * widening;
    case RESAMPLE_GAUSS:
        return fmin(fmax(sqrt(GAUSS_HALVINGS / fmax(resampler->params[0], 0.1)), 1), MAX_GAUSS_RADIUS) * widening;
    case RESAMPLE_SINC:
        /* It never dies away, so its last taps count. There are as many as swscale takes. */
        return (1 + ceil(2 * radius - 1e-9)) / 2 - 1e-9;
    default:
        return radius;
    }
}

double resampler_shape(const Resampler *resampler, double distance)
{
    const int64_t kernel = resampler->kernel;
    return kernels[kernel].shape(kernel < FIRST_TUNED_KERNEL ? kernels[kernel].params : resampler->params, distance);
}
