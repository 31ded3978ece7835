/* The curves of a grade: for red, green and blue, and a master that follows each. */
#pragma once

#include <stdio.h>

#include "spline.h"

enum { MASTER_CURVE = 3, CURVE_COUNT };

#define CURVE_PRESETS 11

typedef struct CurveSet {
    Spline curves[CURVE_COUNT];
} CurveSet;

/* Replaces all four. Presets are numbered as in stock's curves filter, and 0 has no points. */
void curve_set_preset(CurveSet *set, int preset);

/* Replaces those that a Photoshop .acv file has. A failure logs one line with the file, the place and the cause. */
int curve_set_load_acv(CurveSet *set, const char *path, void *log);
int curve_set_read_acv(CurveSet *set, FILE *file, const char *name, void *log);

/* These two need fitted curves. The second writes a Gnuplot script, or logs why not. */
double curve_set_value(const CurveSet *set, int channel, double x);
int curve_set_plot(const CurveSet *set, const char *path, void *log);
