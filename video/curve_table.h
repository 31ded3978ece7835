/* Functions of 0 to 1 as tables of straight pieces, in the two spacings that kernels/pass/colour.h describes. */
#pragma once

#include "kernels/pass/colour.h"

typedef double CurveFunction(const void *context, double x);

typedef struct CurvePiece {
    float offset, slope;
} CurvePiece;

CurvePiece curve_piece_through(double x, double y, double next_x, double next_y);

/* Fills intervals + 1 pieces. */
void tabulate_evenly(CurveFunction *function, const void *context, int intervals, CurvePiece *pieces);

/* For linear light, where the darkest octaves matter as much as the brightest. */
void tabulate_by_octaves(CurveFunction *function, const void *context, CurvePiece pieces[OCTAVE_CURVE_PIECES]);
