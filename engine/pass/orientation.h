/* The eight ways to turn and mirror a picture. */
#pragma once

#include "image.h"

/* A set of these. The transposition comes first. */
enum { MIRROR_X = 1, MIRROR_Y = 2, TRANSPOSE = 4 };
typedef int Orientation;

Orientation orientation_then(Orientation first, Orientation second);
Orientation orientation_inverse(Orientation orientation);

/* What transpose_cuvf's `dir` calls it, or NULL for none at all. */
const char *orientation_name(Orientation orientation);

/* Swaps the sides and inverts the aspect ratio if it transposes. */
void video_turn(Video *video, Orientation orientation);

/* Where the samples lie once every plane is turned. As with stock filters, chroma is taken to keep its siting, except
 * in transposed 4:2:2, which has to be resampled anyway. The grids stay as they are. */
Image image_turned(const Image *image, Orientation orientation, enum AVChromaLocation siting);

/* The same with every sample at its true place. */
Image image_turned_truly(const Image *image, Orientation orientation);

/* Makes the grids run from the last row up. */
void image_reverse_rows(Image *image);
