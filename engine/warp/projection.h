/* Ways to lay the sphere out on a picture. A direction is right, down and forward, of any length. */
#pragma once

#include <stdbool.h>

#include "curve.h"

/* The numbers are the stock filter's. */
enum ProjectionKind {
    EQUIRECT = 0,
    CUBE_3X2 = 1,
    CUBE_6X1 = 2,
    EQUIANGULAR_CUBE = 3,
    FLAT = 4,
    DUAL_FISHEYE = 5,
    STEREOGRAPHIC = 8,
    FISHEYE = 13,
    CYLINDRICAL = 15,
    LAST_PROJECTION = CYLINDRICAL,
};

typedef struct ProjectionFacts {
    double size[2]; /* that goes with an equirect of 1 by 1; 0 for a kind that there is not */
    double fov[2];  /* the usual, in degrees */
} ProjectionFacts;

/* Directions of a face's centre, and of its picture's two axes. */
typedef struct CubeFace {
    int centre[3], axes[2][3];
} CubeFace;

typedef struct Projection {
    int kind;
    bool as_stock;
    double fov[2];
    double range[2]; /* the picture's half sides, on the projection's own plane */
    CubeFace faces[6];
    double pad;
    int pad_pixels; /* wins over that */
} Projection;

const ProjectionFacts *projection_facts(int kind);

/* The field of view along an axis, given the diagonal one. */
double projection_split_diagonal(int kind, double diagonal, const int size[2], int axis);

/* False if the projection cannot show that much. */
bool projection_set_fov(Projection *projection, int axis, double degrees);

/* Whether the picture goes on at its other side, or across the poles. */
bool projection_wraps(const Projection *projection, int axis);

static inline bool projection_is_cube(const Projection *projection)
{
    return projection->kind >= CUBE_3X2 && projection->kind <= EQUIANGULAR_CUBE;
}

void projection_direction(const Projection *projection, const int size[2], const double point[2], double direction[3]);

/* These two are as a WarpCurve's. */
void projection_locate(const Projection *projection, const int size[2], const double direction[3], WarpSource *source);
void projection_cross_seam(const Projection *projection, const int size[2], WarpSource *source);

/* Sets the faces, if it has any, from a letter and a digit for each. Returns NULL, or a fault, which starts with
 * the option's name less its "in_" or "out_". */
const char *cube_lay_out(Projection *cube, const char *order, const char *turns, bool needs_every_face);

void cube_direction(const Projection *cube, const int size[2], const double point[2], double direction[3]);
void cube_cross_seam(const Projection *cube, const int size[2], WarpSource *source);
void cube_locate(const Projection *cube, const int size[2], const double direction[3], WarpSource *source);
