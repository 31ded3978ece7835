/* Colour spaces and look-up tables, from the standards' own formulas and tables. */
#pragma once

#include "planes.h"

typedef struct Space {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
} Space;

/* Each works in place. SDR white is 203 nits, and signals are clipped. */
void reference_to_nits(Space space, double rgb[3]);
void reference_from_nits(Space space, double rgb[3]);
void reference_change_primaries(enum AVColorPrimaries from, enum AVColorPrimaries to, double light[3]);

/* A PixelFunction for an array of two Spaces. */
void reference_convert(const void *spaces, double rgb[3]);

/* From BT.2020 nits to ICtCp (BT.2100), and back. */
void reference_to_ictcp(double pixel[3]);
void reference_from_ictcp(double pixel[3]);

/* The colour difference of BT.2124 that `share` of the pixels do not exceed. The frames' tags count. */
double colour_difference(const AVFrame *a, const AVFrame *b, double share);

/* A table whose points come from a formula. */
typedef struct ReferenceLut {
    int curve_size, cube_size; /* either may be 0 */
    double low, high;          /* the domain of the first table */
    const char *interpolation;
    void (*grade)(double rgb[3]); /* of the place in the cube; NULL changes nothing */
} ReferenceLut;

/* Writes it as a .cube file and returns the path. */
const char *reference_lut_file(const ReferenceLut *lut);

/* A PixelFunction for a ReferenceLut. */
void reference_lut(const void *context, double rgb[3]);
