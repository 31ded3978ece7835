/* Maps of three components that are a matrix and then an offset. */
#pragma once

#include "matrix.h"

typedef struct Affine {
    double at[3][4]; /* the last column is the offset */
} Affine;

Affine affine_of(Matrix matrix);
Affine affine_scaling(double gain, double offset);

/* `first`, and then `second`. */
Affine affine_then(Affine first, Affine second);

Affine affine_inverse(Affine map);

/* For a kernel. */
void affine_store(Affine map, float rows[3][4]);

/* Whether the two differ by no more than arithmetic's own error. */
bool affine_same(Affine a, Affine b);
