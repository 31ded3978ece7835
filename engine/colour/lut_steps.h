/* Look-up tables as colour steps. */
#pragma once

#include "engine/pass/colour_steps.h"
#include "video/lut/lut.h"

/* Reads a file into a buffer for lut_steps_add(). A failure is logged. */
int lut_steps_load(AVBufferRef **loaded, const char *path, void *log);

/* `lookup` is one of the three operations on cubes. Curves are always interpolated. The cube is fastest where the
 * pass puts out `matrix`. */
void lut_steps_add(ColourSteps *steps, AVBufferRef *loaded, enum ColourOpKind lookup, enum AVColorSpace matrix);

const Lut *lut_steps_table(const AVBufferRef *loaded);

/* Packs a point of a cube. Each place is from 0 to 1, which stand for CUBE_LOW and CUBE_HIGH. */
void cube_set_point(uint32_t words[2], const double places[3]);
