/* Tiles whose positions are bicubics: one for the whole, or else one for each quarter. */
#include <math.h>

#include <libavutil/common.h>

#include "mesh_builder.h"
#include "patch.h"

#define BOX_SLACK (1.0 / 64) /* for the kernel's rounding */
#define MOST_SPREAD 128

/* Where a cubic through the nodes is furthest from a smooth curve. */
static const double checks[][2] = {{0, 0},    {-1, 0},  {1, 0},     {0, -1},     {0, 1},      {-0.8, 0},   {0.8, 0},
                                   {0, -0.8}, {0, 0.8}, {0.8, 0.8}, {-0.8, 0.8}, {0.8, -0.8}, {-0.8, -0.8}};
enum { NODES = 16, PROBES = NODES + FF_ARRAY_ELEMS(checks) };

/* Of one axis, over a square of outputs. */
typedef struct Fit {
    Bicubic places, scales;
    int first, last; /* of its box */
    bool is_widened;
} Fit;

static void probe(const Builder *self, int left, int top, int side, Spot *probes)
{
    const double half = (side - 1) / 2.0;
    for (int i = 0; i < PROBES; i++) {
        const double x = i < NODES ? cubic_nodes[i % 4] : checks[i - NODES][0];
        const double y = i < NODES ? cubic_nodes[i / 4] : checks[i - NODES][1];
        const WarpSource source = builder_source(self, left + (x + 1) * half, top + (y + 1) * half);
        probes[i] = spot_of(self->plane, &source);
    }
}

/* The margin is for what lies between the probes. */
static bool is_hidden(const WarpPlane *plane, const Spot *probes)
{
    bool hidden = false;
    for (int axis = 0; axis < 2; axis++) {
        double lowest = INFINITY;
        double highest = -INFINITY;
        for (int i = 0; i < PROBES; i++) {
            lowest = FFMIN(lowest, probes[i].at[axis]);
            highest = FFMAX(highest, probes[i].at[axis]);
        }
        const double margin = 1 + (highest - lowest) / 4;
        hidden |= highest + margin < plane->low[axis] || lowest - margin > plane->high[axis];
    }
    return hidden;
}

/* Returns whether it is close enough, and clear of seams. */
static bool fit_axis(const WarpPlane *plane, const Spot *probes, int side, int axis, Fit *fit)
{
    const double half = (side - 1) / 2.0;
    Bicubic *places = &fit->places;
    Bicubic *scales = &fit->scales;
    for (int i = 0; i < NODES; i++)
        places->at[i / 4][i % 4] = probes[i].at[axis];
    bicubic_fit(places);
    double widest = 1;
    for (int i = 0; i < NODES; i++) {
        scales->at[i / 4][i % 4] = bicubic_steepness(places, cubic_nodes[i % 4], cubic_nodes[i / 4]) / half;
        widest = fmax(widest, warp_width_at(plane, scales->at[i / 4][i % 4]));
    }
    bicubic_fit(scales);

    bool fits = true;
    for (int i = NODES; i < PROBES; i++) {
        const double *point = checks[i - NODES];
        const double width = warp_width_at(plane, bicubic_steepness(places, point[0], point[1]) / half);
        const double misplaced = bicubic_value(places, point[0], point[1]) - probes[i].at[axis];
        const double missized = warp_width_at(plane, bicubic_value(scales, point[0], point[1])) - width;
        fits &= fabs(misplaced) + fabs(missized) <= plane->tolerance * width;
        widest = fmax(widest, width);
    }
    const double swing = bicubic_swing(places) + BOX_SLACK;
    fit->first = (int)floor(places->at[0][0] - swing);
    fit->last = (int)floor(places->at[0][0] + swing) + 1;
    fit->is_widened = widest > 1;
    const double reach = plane->radius * widest - 1;
    for (int i = 0; i < PROBES; i++)
        fits &= fit->first - reach >= probes[i].first[axis] && fit->last + reach <= probes[i].last[axis];
    return fits;
}

/* The same surface, with -1 and 1 at the edges of the whole tile. */
static Bicubic over_tile(const Bicubic *own, int side, int part)
{
    double nodes[2][4];
    for (int i = 0; i < 8; i++) {
        const double sample = (cubic_nodes[i % 4] + 1) * (WARP_TILE - 1) / 2 - (part >> i / 4 & 1) * side;
        nodes[i / 4][i % 4] = 2 * sample / (side - 1) - 1;
    }
    Bicubic result;
    for (int i = 0; i < NODES; i++)
        result.at[i / 4][i % 4] = bicubic_value(own, nodes[0][i % 4], nodes[1][i / 4]);
    bicubic_fit(&result);
    return result;
}

static int store(Builder *self, Fit (*fits)[2], int side, WarpTile *tile)
{
    const int count = side == WARP_TILE ? 1 : 4;
    WarpPatch patches[4];
    *tile = (WarpTile){count > 1 ? WARP_QUARTERED : 0};
    for (int axis = 0; axis < 2; axis++) {
        int first = INT16_MAX;
        int last = INT16_MIN;
        for (int part = 0; part < count; part++) {
            first = FFMIN(first, fits[part][axis].first);
            last = FFMAX(last, fits[part][axis].last);
            tile->flags |= fits[part][axis].is_widened ? WARP_WIDENED : 0;
        }
        tile->corners[0] |= (uint32_t)(uint16_t)first << 16 * axis;
        tile->corners[1] |= (uint32_t)(uint16_t)last << 16 * axis;
        for (int part = 0; part < count; part++) {
            fits[part][axis].places.at[0][0] -= first;
            const Bicubic places = over_tile(&fits[part][axis].places, side, part);
            const Bicubic scales = over_tile(&fits[part][axis].scales, side, part);
            for (int i = 0; i < NODES; i++) {
                const float rounded = patches[part].places[axis][i / 4][i % 4] = (float)places.at[i / 4][i % 4];
                patches[part].residues[axis][i / 4][i % 4] = (float)(places.at[i / 4][i % 4] - rounded);
                patches[part].scales[axis][i / 4][i % 4] = (float)scales.at[i / 4][i % 4];
            }
        }
    }
    const int64_t offset = builder_append(self, patches, count * sizeof(*patches));
    tile->data = (uint32_t)offset;
    return (int)FFMIN(offset, 0);
}

static bool fit_square(const WarpPlane *plane, const Spot *probes, int side, Fit fits[2])
{
    return fit_axis(plane, probes, side, 0, &fits[0]) && fit_axis(plane, probes, side, 1, &fits[1]);
}

int builder_add_patches(Builder *self, int left, int top, WarpTile *tile)
{
    enum { HALF = WARP_TILE / 2 };
    Spot probes[PROBES];
    Fit fits[4][2];
    probe(self, left, top, WARP_TILE, probes);
    if (is_hidden(self->plane, probes)) {
        *tile = (WarpTile){WARP_HIDDEN};
        return 0;
    }
    if (fit_square(self->plane, probes, WARP_TILE, fits[0]))
        return store(self, fits, WARP_TILE, tile);
    for (int part = 0; part < 4; part++) {
        probe(self, left + part % 2 * HALF, top + part / 2 * HALF, HALF, probes);
        /* Quarters on two sides of a tear would share an origin that is too far from one of them. */
        if (!fit_square(self->plane, probes, HALF, fits[part]) ||
            abs(fits[part][0].first - fits[0][0].first) + abs(fits[part][1].first - fits[0][1].first) > MOST_SPREAD)
            return 1;
    }
    return store(self, fits, HALF, tile);
}
