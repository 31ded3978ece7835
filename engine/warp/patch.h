/* Cubics and bicubics over the range from -1 to 1. Terms are by power, lowest first. */
#pragma once

#include <stddef.h>

/* By y, then x. */
typedef struct Bicubic {
    double at[4][4];
} Bicubic;

extern const double cubic_nodes[4];

/* These two turn the values at the nodes into terms. */
void cubic_fit(double *values, ptrdiff_t stride);
void bicubic_fit(Bicubic *values);

double bicubic_value(const Bicubic *bicubic, double x, double y);

/* The length of its gradient. */
double bicubic_steepness(const Bicubic *bicubic, double x, double y);

/* No value is further than this from the constant term. */
double bicubic_swing(const Bicubic *bicubic);
