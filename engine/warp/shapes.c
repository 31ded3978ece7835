#include "shapes.h"

#include <math.h>

#include "patch.h"
#include "video/resampler.h"

#define GAUSSIAN_STEEPNESS 2.5

static double known_shape(ResampleKernel kernel, double first, double second, double distance)
{
    return resampler_shape(&(Resampler){kernel, {first, second}}, distance);
}

/* The weight of `tap` in the polynomial through the taps from `first` to 2. */
static double lagrange(int first, int tap, double fraction)
{
    double weight = tap >= first;
    for (int other = first; other <= 2; other++)
        weight *= other == tap ? 1 : (fraction - other) / (tap - other);
    return weight;
}

/* The window is the same piece of the curve, twice as wide. */
static double windowed_mitchell(double distance, bool is_near)
{
    double weight = 1;
    for (int width = 1; width <= 2; width++) {
        const double x = distance / width;
        weight *= is_near ? (21 * x - 36) * x * x + 16 : (2 - x) * (2 - x) * (8 - 7 * x);
    }
    return weight / (18 * 18);
}

/* For a point that is `fraction` past tap 0. */
static double weight_of(WarpShape shape, int tap, double fraction)
{
    const double distance = fabs(fraction - tap);
    switch (shape) {
    case SHAPE_BICUBIC:
        return known_shape(RESAMPLE_BICUBIC, 0, 0, distance);
    case SHAPE_LANCZOS:
        return known_shape(RESAMPLE_ANY_LANCZOS, 2, 0, distance);
    case SHAPE_SHARP_BICUBIC:
        return known_shape(RESAMPLE_BICUBIC_SHARP, 0, 0, distance);
    case SHAPE_LAGRANGE_3:
        return lagrange(0, tap, fraction);
    case SHAPE_LAGRANGE_4:
        return lagrange(-1, tap, fraction);
    case SHAPE_SPLINE16:
        return known_shape(RESAMPLE_SPLINE16, 0, 0, distance);
    case SHAPE_GAUSSIAN:
        return exp(-GAUSSIAN_STEEPNESS * distance * distance);
    case SHAPE_MITCHELL:
        return known_shape(RESAMPLE_ANY_CUBIC, 1.0 / 3, 1.0 / 3, distance);
    case SHAPE_WINDOWED_MITCHELL:
        return windowed_mitchell(distance, tap == 0 || tap == 1);
    default:
        return fmax(1 - distance, 0);
    }
}

void shape_tabulate(WarpShape shape, ShapeTable *table)
{
    enum { PER_TAP = WARP_SHAPE_PIECES / 4 };
    *table = (ShapeTable){0};
    for (int piece = 0; piece < WARP_SHAPE_PIECES; piece++) {
        const int tap = 2 - piece / PER_TAP;
        double terms[4];
        for (int i = 0; i < 4; i++)
            terms[i] = weight_of(shape, tap, (piece % PER_TAP + (cubic_nodes[i] + 1) / 2) / PER_TAP);
        cubic_fit(terms, 1);
        for (int i = 0; i < 4; i++)
            table->pieces[piece][i] = (float)terms[i];
    }
}
