/* The kernels that write a tile of a network's last map to a frame, with the pixel shuffle on the way. */
#pragma once

#include "kernels/lib/samples.h"
#include "kernels/network/maps.h"

#define WRITE_THREADS_X 32
#define WRITE_THREADS_Y 4
#define WRITE_COLUMNS 4 /* pixels across a thread */
#define WRITE_ROWS 4    /* and down */

/* Subsampled chroma sample i comes from the pixels 2i - 3 to 2i + 4. */
#define SUBSAMPLING_TAPS 8
#define SUBSAMPLING_REACH 4
#define SUBSAMPLING_ROWS 16  /* pixels down a thread */
#define SUBSAMPLING_MARGIN 1 /* the threads at each end of a warp that only supply their neighbours */

typedef enum Storage {
    STORED_LUMA_ONLY,
    STORED_IN_PLANES,
    STORED_IN_PAIRS, /* the second and third components share a plane */
    STORED_ALPHA_LAST,
    STORED_ALPHA_FIRST,
} Storage;

/* Components are in the order in which they lie in memory. */
typedef struct WriteParams {
    MapView map;
    SampleTarget planes[3]; /* they end where the tile does */
    SampleGrid grids[4];    /* of what the frame holds already; the last is a packed pixel's alpha, if it is to stay */
    MapArea tile;           /* in pixels of the frame */
    float matrix[3][4];     /* from the network's colours and 1 to what a Quantiser takes */
    float kept[3][3];       /* likewise from the samples that are there */
    float across[SUBSAMPLING_TAPS], down[SUBSAMPLING_TAPS];
    int32_t width, height; /* of the frame */
    int32_t shuffle;
    int32_t storage;
    int32_t chroma_shift_y;
    int32_t mixes; /* `kept` counts */
    int32_t unused;
} WriteParams;
KERNEL_SIZE(WriteParams, 488)
KERNEL_OFFSET(WriteParams, tile, 296)
