#include "globe.h"

#include <math.h>
#include <string.h>

#define DEGREE (M_PI / 180)

/* Each face is the front one of a camera that has been turned so. */
static const double cube_cameras[6][3] = {{90}, {-90}, {0, 90}, {0, -90}, {0}, {180}};
static const double eac_cameras[6][3] = {{-90}, {0}, {90}, {0, -90, 90}, {180, 0, -90}, {0, 90, 90}};

static bool is(const GlobeMap *map, const char *name)
{
    return !strcmp(map->name, name);
}

static void spin(double *from, double *to, double degrees)
{
    const double radius = hypot(*from, *to);
    const double angle = atan2(*to, *from) + degrees * DEGREE;
    *from = radius * cos(angle);
    *to = radius * sin(angle);
}

void globe_turn(const double degrees[3], double direction[3])
{
    spin(&direction[0], &direction[1], degrees[2]);
    spin(&direction[2], &direction[1], -degrees[1]);
    spin(&direction[2], &direction[0], degrees[0]);
}

static void turn_back(const double degrees[3], double direction[3])
{
    spin(&direction[2], &direction[0], -degrees[0]);
    spin(&direction[2], &direction[1], degrees[1]);
    spin(&direction[0], &direction[1], -degrees[2]);
}

/* The picture is a grid of views. `inset` is around each row of them. */
typedef struct Grid {
    int columns, rows;
    double inset;
    const double (*cameras)[3];
} Grid;

static Grid grid_of(const GlobeMap *map)
{
    static const double lenses[2][3] = {{180}, {0}};
    if (is(map, "c3x2") || is(map, "eac"))
        return is(map, "eac") ? (Grid){3, 2, 2, eac_cameras} : (Grid){3, 2, 0, cube_cameras};
    if (is(map, "c6x1"))
        return (Grid){6, 1, 0, cube_cameras};
    return is(map, "dfisheye") ? (Grid){2, 1, 0, lenses} : (Grid){1, 1, 0, lenses + 1};
}

/* How far from a view's centre an angle along an axis is, in the projection's own unit. */
static double reach_of(const GlobeMap *map, int axis, double angle)
{
    if (is(map, "sg"))
        return tan(angle / 2);
    return is(map, "flat") || map->name[1] == '3' || map->name[1] == '6' || (is(map, "cylindrical") && axis)
               ? tan(angle)
               : angle;
}

static double half_side(const GlobeMap *map, int axis)
{
    return reach_of(map, axis, (grid_of(map).columns > 2 ? 90 : axis ? map->v_fov : map->h_fov) * DEGREE / 2);
}

static bool is_radial(const GlobeMap *map)
{
    return is(map, "sg") || strstr(map->name, "fisheye");
}

void globe_direction(const GlobeMap *map, const double point[2], double direction[3])
{
    const Grid grid = grid_of(map);
    const double row_height = (double)map->height / grid.rows;
    const double across = (point[0] - grid.inset) / (map->width - 2 * grid.inset) * grid.columns;
    const int column = (int)fmax(fmin(across, grid.columns - 1), 0);
    const int row = grid.rows > 1 && point[1] >= row_height;
    double x = (2 * (across - column) - 1) * half_side(map, 0);
    double y = (2 * point[1] - (2 * row + 1) * row_height) / (row_height - 2 * grid.inset) * half_side(map, 1);
    direction[0] = direction[1] = 0;
    direction[2] = 1;
    if (is(map, "equirect") || is(map, "cylindrical")) {
        globe_turn((const double[]){x / DEGREE, -(is(map, "equirect") ? y : atan(y)) / DEGREE, 0}, direction);
    } else if (is_radial(map)) {
        spin(&direction[2], &direction[0], (is(map, "sg") ? 2 * atan(hypot(x, y)) : hypot(x, y)) / DEGREE);
        spin(&direction[0], &direction[1], atan2(y, x) / DEGREE);
    } else {
        /* An equiangular face's margin goes straight on. */
        direction[0] = !is(map, "eac") ? x : fabs(x) < M_PI_4 ? tan(x) : x / M_PI_4;
        direction[1] = !is(map, "eac") ? y : fabs(y) < M_PI_4 ? tan(y) : y / M_PI_4;
    }
    globe_turn(grid.cameras[row * grid.columns + column], direction);
}

bool globe_point(const GlobeMap *map, const double direction[3], double margin, double point[2])
{
    const Grid grid = grid_of(map);
    double seen[3] = {0, 0, -INFINITY};
    double runner_up = -INFINITY;
    int view = 0;
    for (int i = 0; i < grid.columns * grid.rows; i++) {
        double own[] = {direction[0], direction[1], direction[2]};
        turn_back(grid.cameras[i], own);
        runner_up = fmax(runner_up, fmin(own[2], seen[2]));
        if (own[2] > seen[2]) {
            memcpy(seen, own, sizeof(seen));
            view = i;
        }
    }
    double on_plane[2];
    for (int axis = 0; axis < 2; axis++) {
        const double off_axis = atan2(hypot(seen[0], seen[1]), seen[2]);
        if (is_radial(map))
            on_plane[axis] = reach_of(map, axis, off_axis) * cos(atan2(seen[1], seen[0]) - axis * M_PI_2);
        else if (is(map, "equirect") || is(map, "cylindrical"))
            on_plane[axis] = reach_of(map, axis, atan2(seen[axis], axis ? hypot(seen[0], seen[2]) : seen[2]));
        else
            on_plane[axis] = seen[2] > 0 ? reach_of(map, axis, atan(seen[axis] / seen[2])) : 1e6;
    }
    const int row = view / grid.columns;
    const double halves[] = {(map->width / 2.0 - grid.inset) / grid.columns,
                             map->height / 2.0 / grid.rows - grid.inset};
    const double offsets[] = {on_plane[0] / half_side(map, 0) * halves[0], on_plane[1] / half_side(map, 1) * halves[1]};
    point[0] = grid.inset + (2 * (view % grid.columns) + 1) * halves[0] + offsets[0];
    point[1] = (row + 0.5) * map->height / grid.rows + offsets[1];
    return grid.columns == 1 || (seen[2] - runner_up > 1e-9 && fabs(offsets[0]) < halves[0] - margin &&
                                 fabs(offsets[1]) < halves[1] - margin);
}
