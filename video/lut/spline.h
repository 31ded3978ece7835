/* A curve from 0..1 to 0..1 through given points. */
#pragma once

#include <stdbool.h>

#define MAX_SPLINE_POINTS 256
#define LEAST_SPLINE_GAP 1e-6 /* between the points' x */

typedef struct SplinePoint {
    double x, y;
    double powers[3]; /* of the piece that starts here: the weights of the distance, its square and its cube */
} SplinePoint;

/* With no points it changes nothing. Before the first point and after the last, it is level. */
typedef struct Spline {
    int count;
    SplinePoint points[MAX_SPLINE_POINTS];
} Spline;

/* NULL if the point has been added; otherwise what is wrong with it. */
const char *spline_add(Spline *spline, double x, double y);

/* Reads points such as "0/0 0.5/0.4 1/1". A failure logs one line with `name`, the point and the cause. */
int spline_parse(Spline *spline, const char *name, const char *text, void *log);

/* Works out the pieces: a natural cubic spline, or Fritsch and Butland's, which never overshoots. */
void spline_fit(Spline *spline, bool is_monotone);

double spline_piece_value(const SplinePoint *start, double distance);

/* Clipped to 0..1. */
double spline_value(const Spline *spline, double x);
