/* Crops, turns and padding, plane by plane, as docs/filters/geometry.md describes them. */
#pragma once

#include "planes.h"

Planes planes_cropped(const Planes *in, int x, int y, int width, int height);

/* Transposes, then mirrors. Transposed 4:2:2 comes out as 4:4:0, on its true sites. */
Planes planes_turned(const Planes *in, bool transposed, bool mirror_x, bool mirror_y);

/* `rgba` is from 0 to 1. */
Planes planes_padded(const Planes *in, int x, int y, int width, int height, const double rgba[4]);
