/* Ink on a picture, in double precision. */
#pragma once

#include "planes.h"

/* Coverage from 0 to 1 for each of the frame's pixels: none yet. */
Plane new_coverage(const AVFrame *frame);

/* Adds a rectangle, whose sides may cut through pixels. */
void cover_rectangle(Plane *coverage, double left, double top, double width, double height);

/* Blends an R'G'B' colour with straight alpha, all from 0 to 1. Each sample takes the mean coverage of the area
 * around its site. */
void reference_ink(Planes *planes, const Plane *coverage, const double rgba[4]);

/* The same for colours that lie side by side in one layer. */
void reference_inks(Planes *planes, const Plane *coverages, const double (*colours)[4], int count);
