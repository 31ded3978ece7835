#include "curve_table.h"

#include <math.h>

/* Piece i is the chord from edge(i) to edge(i + 1). */
static void tabulate(CurveFunction *function, const void *context, double (*edge)(int index), int count,
                     CurvePiece *pieces)
{
    double x = 0;
    double y = function(context, 0);
    for (int i = 0; i < count; i++) {
        const double next_x = fmin(edge(i + 1), 1);
        const double next_y = function(context, next_x);
        const double slope = next_x > x ? (next_y - y) / (next_x - x) : 0;
        pieces[i] = (CurvePiece){(float)(y - slope * x), (float)slope};
        x = next_x;
        y = next_y;
    }
}

static double even_edge(int index)
{
    return (index - 0.5) / EVEN_CURVE_INTERVALS;
}

static double octave_edge(int index)
{
    const int per_octave = 1 << OCTAVE_CURVE_BITS;
    return ldexp(1 + (double)(index % per_octave) / per_octave, index / per_octave - OCTAVE_CURVE_OCTAVES);
}

void tabulate_evenly(CurveFunction *function, const void *context, CurvePiece pieces[EVEN_CURVE_PIECES])
{
    tabulate(function, context, even_edge, EVEN_CURVE_PIECES, pieces);
}

void tabulate_by_octaves(CurveFunction *function, const void *context, CurvePiece pieces[OCTAVE_CURVE_PIECES])
{
    tabulate(function, context, octave_edge, OCTAVE_CURVE_PIECES, pieces);
}
