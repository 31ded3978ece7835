/* Functions of 0 to 1 as tables. Kernels include this too. */
#pragma once

/* Curves are tables of straight pieces, each a float[2] of offset and slope. In an even curve of n intervals, piece i
 * starts at i / n, and there are n + 1. An octave curve is looked up at x + OCTAVE_CURVE_START. */
#define OCTAVE_CURVE_OCTAVES 24 /* below 1 */
#define OCTAVE_CURVE_START (1.0F / (1 << OCTAVE_CURVE_OCTAVES))
#define OCTAVE_CURVE_BITS 6 /* log2 of the pieces in an octave */
#define OCTAVE_CURVE_PIECES ((OCTAVE_CURVE_OCTAVES << OCTAVE_CURVE_BITS) + 1)

typedef double CurveFunction(const void *context, double x);

typedef struct CurvePiece {
    float offset, slope;
} CurvePiece;

CurvePiece curve_piece_through(double x, double y, double next_x, double next_y);

/* Fills intervals + 1 pieces. */
void tabulate_evenly(CurveFunction *function, const void *context, int intervals, CurvePiece *pieces);

/* For linear light, where the darkest octaves matter as much as the brightest. */
void tabulate_by_octaves(CurveFunction *function, const void *context, CurvePiece pieces[OCTAVE_CURVE_PIECES]);
