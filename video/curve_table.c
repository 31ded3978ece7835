#include "curve_table.h"

#include <math.h>
#include <stdint.h>

CurvePiece curve_piece_through(double x, double y, double next_x, double next_y)
{
    const double slope = next_x > x ? (next_y - y) / (next_x - x) : 0;
    return (CurvePiece){(float)(y - slope * x), (float)slope};
}

/* Piece i is the chord from edge(i) to edge(i + 1), and gives the function at x - edge(0). */
static void tabulate(CurveFunction *function, const void *context, double (*edge)(int index, int intervals),
                     int intervals, CurvePiece *pieces)
{
    const double origin = edge(0, intervals);
    double x = origin;
    double y = function(context, 0);
    for (int i = 0; i <= intervals; i++) {
        const double next_x = fmin(edge(i + 1, intervals), 1);
        const double next_y = function(context, next_x - origin);
        pieces[i] = curve_piece_through(x, y, next_x, next_y);
        x = next_x;
        y = next_y;
    }
}

static double even_edge(int index, int intervals)
{
    return (double)index / intervals;
}

static double octave_edge(int index, int intervals)
{
    const int per_octave = intervals / OCTAVE_CURVE_OCTAVES;
    return ldexp(1 + (double)(index % per_octave) / per_octave, index / per_octave - OCTAVE_CURVE_OCTAVES);
}

void tabulate_evenly(CurveFunction *function, const void *context, int intervals, CurvePiece *pieces)
{
    tabulate(function, context, even_edge, intervals, pieces);
}

void tabulate_by_octaves(CurveFunction *function, const void *context, CurvePiece pieces[OCTAVE_CURVE_PIECES])
{
    tabulate(function, context, octave_edge, OCTAVE_CURVE_PIECES - 1, pieces);
}
