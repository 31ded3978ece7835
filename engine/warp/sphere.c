#include "sphere.h"

#include <math.h>

#include <libavutil/common.h>

Matrix sphere_turn(int which, double degrees)
{
    static const int planes[3][2] = {{2, 0}, {1, 2}, {0, 1}};
    const int from = planes[which][0];
    const int to = planes[which][1];
    Matrix turn = matrix_identity();
    turn.at[from][from] = turn.at[to][to] = cos(degrees * M_PI / 180);
    turn.at[to][from] = sin(degrees * M_PI / 180);
    turn.at[from][to] = -turn.at[to][from];
    return turn;
}

static void transpose(const Sphere *sphere, WarpSource *source)
{
    if (!sphere->input_is_transposed)
        return;
    FFSWAP(double, source->at[0], source->at[1]);
    for (int side = 0; side < 2; side++)
        FFSWAP(double, source->cell[0][side], source->cell[1][side]);
}

static void flip(const Sphere *sphere, const int size[2], WarpSource *source)
{
    for (int axis = 0; axis < 2; axis++) {
        if (!sphere->input_is_flipped[axis])
            continue;
        const double first = source->cell[axis][0];
        source->at[axis] = size[axis] - source->at[axis];
        source->cell[axis][0] = size[axis] - source->cell[axis][1];
        source->cell[axis][1] = size[axis] - first;
    }
}

static void locate(const void *context, const WarpSizes *sizes, const double out[2], WarpSource *source)
{
    const Sphere *sphere = context;
    const int out_x = sphere->output_is_transposed;
    const int in_x = sphere->input_is_transposed;
    double seen[3];
    double direction[3];
    projection_direction(&sphere->out, (const int[]){sizes->out[out_x], sizes->out[!out_x]},
                         (const double[]){out[out_x], out[!out_x]}, seen);
    seen[0] += sphere->offsets[0];
    seen[1] += sphere->offsets[1];
    matrix_apply(&sphere->rotation, seen, direction);
    projection_locate(&sphere->in, (const int[]){sizes->in[in_x], sizes->in[!in_x]}, direction, source);
    transpose(sphere, source);
    flip(sphere, sizes->in, source);
}

static void cross_seam(const void *context, const WarpSizes *sizes, WarpSource *source)
{
    const Sphere *sphere = context;
    const int in_x = sphere->input_is_transposed;
    flip(sphere, sizes->in, source);
    transpose(sphere, source);
    projection_cross_seam(&sphere->in, (const int[]){sizes->in[in_x], sizes->in[!in_x]}, source);
    transpose(sphere, source);
    flip(sphere, sizes->in, source);
}

WarpCurve sphere_curve(const Sphere *sphere, int64_t revision)
{
    return (WarpCurve){sphere, revision, locate, cross_seam};
}

/* The stock filter shows the input's first sample wherever it has no picture. Its picture starts at that sample's
 * centre. */
void sphere_set_edges(const Sphere *sphere, Warp *warp)
{
    const Projection *in = &sphere->in;
    warp->fills_from_corner = warp->has_hard_edges = in->as_stock;
    warp->fill_is_unseen &= !in->as_stock;
    for (int axis = 0; axis < 2; axis++) {
        const int first = warp->corner_is_last[axis] = sphere->input_is_flipped[axis];
        double *reach = warp->reach[axis];
        if (projection_is_cube(in) || in->kind == DUAL_FISHEYE ||
            projection_wraps(in, axis ^ sphere->input_is_transposed)) {
            reach[0] = reach[1] = INFINITY;
        } else if (in->as_stock) {
            reach[first] = -0.5;
            reach[!first] = in->kind == FISHEYE ? -0.5 : 0.5;
        }
    }
}
