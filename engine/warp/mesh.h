/* A curve, in the form that the kernel reads: bicubic patches for each tile where those are close enough, and a list of
 * every sample's position for the others. See kernels/warp/warp.h. */
#pragma once

#include "curve.h"
#include "hwctx/memory.h"

/* How one plane is warped, but for the mapping. It has no padding, so that two can be compared as bytes. */
typedef struct WarpPlane {
    WarpSizes sizes;
    int in_count[2], out_count[2];
    double spacing[2], in_origin[2], out_origin[2]; /* sample i is at the point origin + i * spacing */
    double lead;                                    /* added to every input position */
    double low[2], high[2];                         /* positions beyond these are fill */
    double ramp[2];                                 /* see WarpParams */
    double tolerance;                               /* of positions */
    int radius;
    int is_nearest;
} WarpPlane;

/* Starts zeroed. */
typedef struct WarpMesh {
    GpuBuffer buffer;
    WarpPlane plane;
    int64_t revision;
} WarpMesh;

/* How much the shape is widened where outputs are `scale` input samples apart. */
double warp_width_at(const WarpPlane *plane, double scale);

/* Does nothing if neither the plane nor the curve has changed. The context must be current. */
int mesh_update(WarpMesh *mesh, GpuStream *stream, const WarpPlane *plane, const WarpCurve *curve);
