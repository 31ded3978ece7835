#include "patch.h"

#include <math.h>

/* They include the ends, so that neighbours meet. */
const double cubic_nodes[4] = {-1, -0.5, 0.5, 1};

void cubic_fit(double *values, ptrdiff_t stride)
{
    const double outer_mean = (values[3 * stride] + values[0]) / 2;
    const double inner_mean = (values[2 * stride] + values[stride]) / 2;
    const double outer_slope = (values[3 * stride] - values[0]) / 2;
    const double inner_slope = values[2 * stride] - values[stride];
    values[2 * stride] = (outer_mean - inner_mean) / 0.75;
    values[3 * stride] = (outer_slope - inner_slope) / 0.75;
    values[0] = outer_mean - values[2 * stride];
    values[stride] = outer_slope - values[3 * stride];
}

void bicubic_fit(Bicubic *values)
{
    for (int y = 0; y < 4; y++)
        cubic_fit(values->at[y], 1);
    for (int x = 0; x < 4; x++)
        cubic_fit((double *)values + x, 4);
}

static double value_of(const double terms[4], double t)
{
    return ((terms[3] * t + terms[2]) * t + terms[1]) * t + terms[0];
}

static double slope_of(const double terms[4], double t)
{
    return (3 * terms[3] * t + 2 * terms[2]) * t + terms[1];
}

double bicubic_value(const Bicubic *bicubic, double x, double y)
{
    double column[4];
    for (int i = 0; i < 4; i++)
        column[i] = value_of(bicubic->at[i], x);
    return value_of(column, y);
}

double bicubic_steepness(const Bicubic *bicubic, double x, double y)
{
    double column[4];
    double slopes[4];
    for (int i = 0; i < 4; i++) {
        column[i] = value_of(bicubic->at[i], x);
        slopes[i] = slope_of(bicubic->at[i], x);
    }
    const double across = value_of(slopes, y);
    const double down = slope_of(column, y);
    return sqrt(across * across + down * down);
}

double bicubic_swing(const Bicubic *bicubic)
{
    double sum = 0;
    for (int i = 1; i < 16; i++)
        sum += fabs(bicubic->at[i / 4][i % 4]);
    return sum;
}
