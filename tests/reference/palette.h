/* Palettes in double precision. A colour is the word 0xAARRGGBB. */
#pragma once

#include "tests/support/pictures.h"

typedef enum Space { SPACE_OKLAB, SPACE_RGB, SPACE_RGBA } Space;

/* Of a bgra or pal8 frame, counted along the rows. */
uint32_t colour_of_pixel(const AVFrame *frame, int number);

double colour_distance(uint32_t a, uint32_t b, Space space);

/* The `wanted` colours that a median cut in OkLab gives for a bgra picture. */
void reference_palette(const AVFrame *picture, int wanted, uint32_t *colours);

/* Dithers a bgra picture, following the choices that the pal8 one made. Returns how much further than the nearest
 * colour the worst of them is. Pixels with an alpha below `threshold` have to be transparent. */
double worst_choice(const AVFrame *picture, const AVFrame *mapped, const char *dither, Space space, int threshold);
