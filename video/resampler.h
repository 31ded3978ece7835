/* The kernels that pictures are resampled with. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum ResampleKernel {
    RESAMPLE_NEAREST,
    RESAMPLE_BILINEAR,
    RESAMPLE_BICUBIC,
    RESAMPLE_LANCZOS,
    RESAMPLE_SPLINE36,
    RESAMPLE_AREA,
    RESAMPLE_BICUBIC_SHARP,
    RESAMPLE_SPLINE16,
    RESAMPLE_SPLINE64,
    RESAMPLE_SINC,
    /* The rest take parameters, which resampler_tune() sets. */
    RESAMPLE_GAUSS,
    RESAMPLE_COSINE,
    RESAMPLE_BICUBLIN, /* a cubic, but bilinear for chroma */
    RESAMPLE_ANY_CUBIC,
    RESAMPLE_ANY_LANCZOS,
    RESAMPLE_KERNEL_COUNT
} ResampleKernel;
#define FIRST_TUNED_KERNEL RESAMPLE_GAUSS

/* It has no padding, so that two can be compared as bytes. */
typedef struct Resampler {
    int64_t kernel; /* a ResampleKernel */
    double params[2];
} Resampler;

/* Gives the kernel the user's parameters, or its own for any that is NaN. Those that it has no use for are left out.
 * Returns NULL, or what it takes if these are out of range. */
const char *resampler_tune(Resampler *resampler, double first, double second);

/* Nearest and area have no shape: their weights follow from the pixels' edges. */
static inline bool resampler_has_shape(const Resampler *resampler)
{
    return resampler->kernel != RESAMPLE_NEAREST && resampler->kernel != RESAMPLE_AREA;
}

/* In input pixels, when outputs are `step` of those apart. The kernel is widened by any step above 1. */
double resampler_radius(const Resampler *resampler, double step);

/* Within that radius, and before any widening. */
double resampler_shape(const Resampler *resampler, double distance);
