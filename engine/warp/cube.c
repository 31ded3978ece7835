/* The projections that are six faces of a cube. */
#include <math.h>
#include <string.h>

#include "projection.h"

#define EAC_MARGIN 2 /* pixels around each row of three faces */

static const char face_letters[] = "rludfb";
static const CubeFace upright_faces[] = {
    {{1, 0, 0}, {{0, 0, -1}, {0, 1, 0}}}, {{-1, 0, 0}, {{0, 0, 1}, {0, 1, 0}}}, {{0, -1, 0}, {{1, 0, 0}, {0, 0, 1}}},
    {{0, 1, 0}, {{1, 0, 0}, {0, 0, -1}}}, {{0, 0, 1}, {{1, 0, 0}, {0, 1, 0}}},  {{0, 0, -1}, {{-1, 0, 0}, {0, 1, 0}}},
};

/* Where a face lies along one axis of the picture. */
typedef struct Stretch {
    double centre, half; /* of the face itself */
    double first, end;   /* of the part that has no seam in it */
} Stretch;

static CubeFace turned(CubeFace face)
{
    for (int i = 0; i < 3; i++) {
        const int across = face.axes[0][i];
        face.axes[0][i] = -face.axes[1][i];
        face.axes[1][i] = across;
    }
    return face;
}

const char *cube_lay_out(Projection *cube, const char *order, const char *turns, bool needs_every_face)
{
    if (!projection_is_cube(cube))
        return NULL;
    if (cube->kind == EQUIANGULAR_CUBE) {
        order = "lfrdbu";
        turns = "000313";
    }
    if (!order || strspn(order, face_letters) < 6)
        return "forder: give six of the letters r, l, u, d, f and b";
    if (!turns || strspn(turns, "0123") < 6)
        return "frot: give six digits from 0 to 3";
    for (int i = 0; i < 6; i++) {
        if (needs_every_face && memchr(order, order[i], i))
            return "forder: give each of r, l, u, d, f and b once";
        cube->faces[i] = upright_faces[strchr(face_letters, order[i]) - face_letters];
        for (int turn = '0'; turn < turns[i]; turn++)
            cube->faces[i] = turned(cube->faces[i]);
    }
    return NULL;
}

static int faces_along(const Projection *cube, int axis)
{
    static const int counts[2][2] = {{3, 2}, {6, 1}};
    return counts[cube->kind == CUBE_6X1][axis];
}

static Stretch stretch_of(const Projection *cube, int axis, int side, int index)
{
    const double share = (double)side / faces_along(cube, axis);
    if (cube->kind == EQUIANGULAR_CUBE && axis)
        return (Stretch){(index + 0.5) * share, share / 2 - EAC_MARGIN, index * share, (index + 1) * share};
    if (cube->kind == EQUIANGULAR_CUBE) {
        const double half = (side - 2 * EAC_MARGIN) / 6.0;
        return (Stretch){EAC_MARGIN + (2 * index + 1) * half, half, -INFINITY, INFINITY};
    }
    const double first = ceil((double)side * index / faces_along(cube, axis));
    const double end = ceil((double)side * (index + 1) / faces_along(cube, axis));
    const double pad = cube->pad_pixels ? cube->pad_pixels / share : cube->pad;
    return (Stretch){(first + end) / 2, (end - first) / 2 * (1 - pad), first, end};
}

static int index_at(const Projection *cube, int axis, int side, double point)
{
    int index = faces_along(cube, axis) - 1;
    for (; index > 0; index--) {
        const Stretch stretch = stretch_of(cube, axis, side, index);
        if (point >= (isinf(stretch.first) ? stretch.centre - stretch.half : stretch.first))
            break;
    }
    return index;
}

/* Where a point is on the face that has `inside`, from -1 to 1. */
static const CubeFace *find_face(const Projection *cube, const int size[2], const double inside[2],
                                 const double point[2], double on_face[2])
{
    int indices[2];
    for (int axis = 0; axis < 2; axis++) {
        indices[axis] = index_at(cube, axis, size[axis], inside[axis]);
        const Stretch stretch = stretch_of(cube, axis, size[axis], indices[axis]);
        on_face[axis] = (point[axis] - stretch.centre) / stretch.half;
    }
    return &cube->faces[indices[1] * faces_along(cube, 0) + indices[0]];
}

static void aim(const CubeFace *face, double depth, const double on_face[2], double direction[3])
{
    for (int i = 0; i < 3; i++)
        direction[i] = depth * face->centre[i] + on_face[0] * face->axes[0][i] + on_face[1] * face->axes[1][i];
}

void cube_direction(const Projection *cube, const int size[2], const double point[2], double direction[3])
{
    double on_face[2];
    const CubeFace *face = find_face(cube, size, point, point, on_face);
    for (int axis = 0; axis < 2; axis++) {
        if (cube->kind == EQUIANGULAR_CUBE && fabs(on_face[axis]) < 1)
            on_face[axis] = tan(on_face[axis] * M_PI_4);
    }
    aim(face, 1, on_face, direction);
}

static double along(const int unit[3], const double direction[3])
{
    return unit[0] * direction[0] + unit[1] * direction[1] + unit[2] * direction[2];
}

void cube_locate(const Projection *cube, const int size[2], const double direction[3], WarpSource *source)
{
    int nearest = 0;
    double depth = 0;
    for (int i = 0; i < 6; i++) {
        const double own = along(cube->faces[i].centre, direction);
        nearest = own > depth ? i : nearest;
        depth = own > depth ? own : depth;
    }
    const int indices[] = {nearest % faces_along(cube, 0), nearest / faces_along(cube, 0)};
    for (int axis = 0; axis < 2; axis++) {
        const Stretch stretch = stretch_of(cube, axis, size[axis], indices[axis]);
        const double on_face = along(cube->faces[nearest].axes[axis], direction) / depth;
        source->at[axis] =
            stretch.centre + stretch.half * (cube->kind == EQUIANGULAR_CUBE ? atan(on_face) / M_PI_4 : on_face);
        source->cell[axis][0] = stretch.first;
        source->cell[axis][1] = stretch.end;
    }
}

/* The point is folded over the face's edge. Past a corner there is nothing to fold it onto. The stock filter takes each
 * sample to be at its top left corner. */
void cube_cross_seam(const Projection *cube, const int size[2], WarpSource *source)
{
    const double lag = cube->as_stock ? 0.5 - 1e-6 : 0;
    double on_face[2];
    const CubeFace *face = find_face(cube, size, (const double[]){source->cell[0][0], source->cell[1][0]},
                                     (const double[]){source->at[0] - lag, source->at[1] - lag}, on_face);
    if (fabs(on_face[0]) > 1 && fabs(on_face[1]) > 1)
        return;
    const int axis = fabs(on_face[1]) > 1;
    const double depth = 2 - fabs(on_face[axis]);
    on_face[axis] = copysign(1, on_face[axis]);
    double direction[3];
    aim(face, depth, on_face, direction);
    cube_locate(cube, size, direction, source);
    source->at[0] += lag;
    source->at[1] += lag;
}
