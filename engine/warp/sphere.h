/* The mapping between two projections of the sphere. */
#pragma once

#include "projection.h"
#include "warp.h"

typedef struct Sphere {
    Projection in, out;
    double offsets[2]; /* added to the output's directions */
    Matrix rotation;   /* from those to the input's */
    int input_is_flipped[2], input_is_transposed, output_is_transposed;
} Sphere;

/* A yaw (0), pitch (1) or roll (2). */
Matrix sphere_turn(int which, double degrees);

/* It borrows `sphere`. */
WarpCurve sphere_curve(const Sphere *sphere, int64_t revision);

/* Says where a warp with filled edges has its input end. */
void sphere_set_edges(const Sphere *sphere, Warp *warp);
