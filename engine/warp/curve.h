/* A mapping that no matrix describes. Points are as in warp.h. */
#pragma once

#include <stdint.h>

/* Of the two pictures, in the units of the points. */
typedef struct WarpSizes {
    int in[2], out[2];
} WarpSizes;

typedef struct WarpSource {
    double at[2]; /* it should go on smoothly past the input's edges */
    /* By axis and side: the seams around it, such as a cube face's edges. They start infinitely far away. */
    double cell[2][2];
} WarpSource;

typedef struct WarpCurve {
    const void *context;
    int64_t revision; /* changes whenever the mapping does */
    void (*locate)(const void *context, const WarpSizes *sizes, const double out[2], WarpSource *source);
    /* Optional. Moves a point that lies just outside its cell to where the picture goes on, and gives the cell there.
     */
    void (*cross_seam)(const void *context, const WarpSizes *sizes, WarpSource *source);
} WarpCurve;
