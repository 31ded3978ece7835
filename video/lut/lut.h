/* Colour look-up tables, as .cube, .3dl and .csp files hold them. See docs/lut-files.md. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define MAX_LUT_CUBE_SIZE 256
#define MAX_LUT_CURVE_SIZE 65536

typedef struct LutTable {
    int size;             /* points along a channel: at least 2, or 0 where the file has no such table */
    float min[3], max[3]; /* the R, G and B inputs of the first and the last point; min < max */
    float (*entries)[3];  /* R, G and B outputs: finite, and nominally 0 to 1 */
} LutTable;

/* A colour goes through the curves and then through the cube. A file has one of them, or both. */
typedef struct Lut {
    LutTable curves;     /* entries[point] */
    LutTable cube;       /* entries[(blue * size + green) * size + red], whatever the file's order */
    int bits;            /* of the whole numbers in a .3dl file; otherwise 0 */
    bool misleads_stock; /* stock lut1d would miss the domain of the curves, or take it for a gain */
} Lut;

/* The extension decides the format. A failure logs one line with the file, line and cause, and leaves `lut` empty. */
int lut_load(Lut *lut, const char *path, void *log);

/* The same for a file that is open; `name` gives the extension and goes into messages. */
int lut_read(Lut *lut, FILE *file, const char *name, void *log);

void lut_free(Lut *lut);
