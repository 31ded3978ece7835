#include "projection.h"

#include <math.h>

#define RADIANS (M_PI / 180)
#define WIDEST_VIEW 359
#define BEHIND 1e15 /* on a flat picture's plane */

const ProjectionFacts *projection_facts(int kind)
{
    static const ProjectionFacts facts[LAST_PROJECTION + 1] = {
        [EQUIRECT] = {{1, 1}, {360, 180}},
        [CUBE_3X2] = {{0.75, 1}},
        [CUBE_6X1] = {{1.5, 0.5}},
        [EQUIANGULAR_CUBE] = {{1, 1.125}},
        [FLAT] = {{1, 1}, {90, 45}},
        [DUAL_FISHEYE] = {{1, 1}, {180, 180}},
        [STEREOGRAPHIC] = {{1, 2}, {180, 180}},
        [FISHEYE] = {{0.5, 1}, {180, 180}},
        [CYLINDRICAL] = {{1, 0.5}, {90, 45}},
    };
    return &facts[kind];
}

double projection_split_diagonal(int kind, double diagonal, const int size[2], int axis)
{
    const double sides[] = {kind == DUAL_FISHEYE ? size[0] / 2.0 : size[0], size[1]};
    const double share = sides[axis] / hypot(sides[0], sides[1]);
    if (kind == EQUIRECT)
        return diagonal / (1 + axis);
    if (kind == FISHEYE || kind == DUAL_FISHEYE)
        return diagonal * share;
    if (kind == STEREOGRAPHIC)
        return 4 * atan(tan(diagonal * RADIANS / 4) * share) / RADIANS;
    const double fov = 2 * atan(tan(fmin(diagonal, WIDEST_VIEW) * RADIANS / 2) * share) / RADIANS;
    return fov < 0 ? fov + 360 : fov;
}

bool projection_set_fov(Projection *projection, int axis, double degrees)
{
    const int kind = projection->kind;
    const bool is_straight = kind == FLAT || (kind == CYLINDRICAL && axis);
    const double half = degrees * RADIANS / 2;
    projection->fov[axis] = degrees;
    if (is_straight)
        projection->range[axis] = tan(projection->as_stock ? (float)half : half);
    else
        projection->range[axis] = kind == STEREOGRAPHIC ? tan(fmin(degrees, WIDEST_VIEW) * RADIANS / 4) : half;
    return !is_straight || degrees < 179.999;
}

bool projection_wraps(const Projection *projection, int axis)
{
    if (projection->as_stock)
        return projection->kind == EQUIRECT;
    if (projection->fov[0] != 360)
        return false;
    return projection->kind == EQUIRECT ? !axis || projection->fov[1] == 180 : projection->kind == CYLINDRICAL && !axis;
}

static void set_direction(double direction[3], double right, double down, double forward)
{
    direction[0] = right;
    direction[1] = down;
    direction[2] = forward;
}

/* Of two, the back one is on the left. */
static double second_lens_start(const int size[2])
{
    return ceil(size[0] / 2.0);
}

/* The result has a length of 1 unless the picture is a plane, which is then 1 away. */
void projection_direction(const Projection *projection, const int size[2], const double point[2], double direction[3])
{
    const int kind = projection->kind;
    if (projection_is_cube(projection)) {
        cube_direction(projection, size, point, direction);
        return;
    }
    const bool is_back = kind == DUAL_FISHEYE && point[0] < second_lens_start(size);
    const double across = kind != DUAL_FISHEYE ? point[0] : 2 * (point[0] - !is_back * second_lens_start(size));
    const double x = (2 * across / size[0] - 1) * projection->range[0];
    const double y = (2 * point[1] / size[1] - 1) * projection->range[1];
    const double square = x * x + y * y;
    if (kind == FLAT) {
        set_direction(direction, x, y, 1);
    } else if (kind == EQUIRECT || kind == CYLINDRICAL) {
        const double latitude = kind == EQUIRECT ? y : atan(y);
        set_direction(direction, cos(latitude) * sin(x), sin(latitude), cos(latitude) * cos(x));
    } else if (kind == STEREOGRAPHIC) {
        set_direction(direction, 2 * x / (1 + square), 2 * y / (1 + square), (1 - square) / (1 + square));
    } else {
        const double angle = sqrt(square);
        const double gain = angle > 0 ? sin(angle) / angle : 1;
        const double side = is_back ? -1 : 1;
        set_direction(direction, side * x * gain, y * gain, side * cos(angle));
    }
}

/* On the projection's own plane. With two lenses, that of the one that faces the direction. */
static void project(int kind, const double direction[3], double on_plane[2])
{
    const double side = kind == DUAL_FISHEYE && direction[2] < 0 ? -1 : 1;
    const double x = side * direction[0];
    const double y = direction[1];
    const double z = side * direction[2];
    if (kind == EQUIRECT || kind == CYLINDRICAL) {
        const double height = y / sqrt(x * x + z * z);
        on_plane[0] = atan2(x, z);
        on_plane[1] = kind == EQUIRECT ? atan(height) : height;
        return;
    }
    const double off_axis = sqrt(x * x + y * y);
    double gain;
    if (kind == FLAT)
        gain = z > 0 ? 1 / z : BEHIND / off_axis;
    else if (kind == STEREOGRAPHIC)
        gain = 1 / (sqrt(x * x + y * y + z * z) + z);
    else
        gain = off_axis > 0 ? atan2(off_axis, z) / off_axis : 0;
    on_plane[0] = x * gain;
    on_plane[1] = y * gain;
}

static double wrapped(double x, int width)
{
    return x - floor(x / width) * width;
}

/* The stock filter repeats an equirect of any field of view all round, mirrored at the top and bottom. */
static void repeat_as_stock(const int size[2], WarpSource *source)
{
    double *at = source->at;
    if (at[1] < -0.5 || at[1] >= size[1] + 0.5) {
        at[0] += size[0] >> 1;
        at[1] = at[1] < 0 ? 1 - at[1] : 2 * size[1] - at[1];
        source->cell[1][0] = -INFINITY;
        source->cell[1][1] = INFINITY;
    }
    at[0] = wrapped(at[0], size[0]);
}

void projection_locate(const Projection *projection, const int size[2], const double direction[3], WarpSource *source)
{
    if (projection_is_cube(projection)) {
        cube_locate(projection, size, direction, source);
        return;
    }
    const bool is_dual = projection->kind == DUAL_FISHEYE;
    double on_plane[2];
    project(projection->kind, direction, on_plane);
    for (int axis = 0; axis < 2; axis++) {
        const bool is_halved = is_dual && !axis;
        const double first = is_halved && direction[2] >= 0 ? second_lens_start(size) : 0;
        const double side = is_halved ? size[0] / 2.0 : size[axis];
        /* The stock filter's field of view ends at the centres of the outer samples. */
        source->at[axis] =
            first + (side + on_plane[axis] / projection->range[axis] * (side - projection->as_stock)) / 2;
        if (is_halved || projection_wraps(projection, axis)) {
            source->cell[axis][0] = first;
            source->cell[axis][1] = first + floor(side);
        }
    }
    if (projection->as_stock && projection->kind == EQUIRECT)
        repeat_as_stock(size, source);
}

void projection_cross_seam(const Projection *projection, const int size[2], WarpSource *source)
{
    double *at = source->at;
    if (projection->kind == CUBE_3X2 || projection->kind == CUBE_6X1) {
        cube_cross_seam(projection, size, source);
    } else if (projection_wraps(projection, 0)) {
        if (at[1] < source->cell[1][0] || at[1] > source->cell[1][1]) {
            at[0] += size[0] / 2.0;
            at[1] = at[1] < 0 ? -at[1] : 2 * size[1] - at[1];
        }
        at[0] = wrapped(at[0], size[0]);
    }
}
