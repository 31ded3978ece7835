/* The warp stage: a filter says where each point of the output comes from, and this does the rest.
 *
 * Points are in pixels from the top left corner of a picture, so the first pixel's centre is at 0.5, 0.5. Pairs are
 * across and down.
 */
#pragma once

#include "engine/draw/ink.h"
#include "engine/pass/image.h"
#include "mesh.h"
#include "shapes.h"

typedef enum WarpEdges { EDGES_REPEATED, EDGES_MIRRORED, EDGES_FILLED } WarpEdges;

typedef enum WarpAntialiasing {
    ANTIALIAS_NEVER,
    ANTIALIAS_CLEAR_SHRINKING, /* from 4:3 on, and fully from 2:1 */
    ANTIALIAS_ANY_SHRINKING,
} WarpAntialiasing;

typedef struct Warp {
    /* The mapping is the first of these three that is set. A matrix takes x, y and 1 of the output to x, y and a
     * divisor of the input. It may change with every frame at no cost, and may be singular or NaN. */
    const WarpCurve *curve;
    DeviceAddress matrix_on_gpu; /* of a Matrix with divisors near 1, which earlier work on the stream may write */
    Matrix matrix;

    /* As in stock filters, chroma is a picture of its own, with points in its own samples and this matrix. */
    bool by_plane;
    Matrix chroma_matrix;

    WarpShape shape;
    WarpAntialiasing antialiasing;
    bool rounds_down;

    WarpEdges edges;
    /* The rest are for EDGES_FILLED. */
    int fill[4];            /* a Paint's samples */
    bool fill_is_unseen;    /* only alpha fades into it */
    bool has_hard_edges;    /* no sample is partly fill */
    bool masks;             /* alpha says where the picture is */
    double reach[2][2];     /* by axis and side: how far past its edge the picture is repeated first; may be INFINITY */
    bool fills_from_corner; /* the fill is a corner pixel of the input, */
    bool corner_is_last[2]; /* which this names */
} Warp;

/* What a stream's warps keep from frame to frame. Starts zeroed. */
typedef struct WarpStage {
    GpuBuffer shape_table;
    WarpShape shape; /* that the table has */
    WarpMesh meshes[2];
    Ink fill;
} WarpStage;

/* Has the warp fill its edges with a colour option, as `frame` codes it. */
int warp_fill_with(WarpStage *stage, Warp *warp, const uint8_t rgba[4], const AVFrame *frame, void *log);

/* Queues one launch, on a stream that is ready for work. The two images have one format. With TIDY_FRAMES, bilinear and
 * nearest sampling take a faster way. */
int warp_run(WarpStage *stage, GpuStream *stream, const Warp *warp, const Image *in, const Image *out);

/* Call it before the stream is closed. */
void warp_stage_free(WarpStage *stage, GpuStream *stream);
