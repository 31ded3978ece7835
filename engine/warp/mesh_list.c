/* Tiles that list every sample's position, and the taps of those at a seam. */
#include <math.h>
#include <string.h>

#include <libavutil/common.h>

#include "mesh_builder.h"

#define SLOPE_STEP 0x1p-18
#define JUMP 1e4 /* a slope that only a tear in the mapping gives */
#define TIE_BREAK 1e-3

/* A widened shape stops short of seams. */
static void find_widths(const Builder *self, const Spot *spot, int x, int y, float widths[2])
{
    const WarpPlane *plane = self->plane;
    double squares[2] = {0};
    for (int along = 0; along < 2; along++) {
        double slopes[2];
        for (int side = 1; side >= -1; side -= 2) {
            const WarpSource next = builder_source(self, x + side * SLOPE_STEP * !along, y + side * SLOPE_STEP * along);
            for (int axis = 0; axis < 2; axis++)
                slopes[axis] = (next.at[axis] - spot->source.at[axis]) / (SLOPE_STEP * plane->spacing[axis]);
            if (fabs(slopes[0]) + fabs(slopes[1]) < JUMP)
                break;
        }
        for (int axis = 0; axis < 2; axis++)
            squares[axis] += slopes[axis] * slopes[axis];
    }
    for (int axis = 0; axis < 2; axis++) {
        const double room = 1 + fmin(spot->at[axis] - spot->first[axis], spot->last[axis] - spot->at[axis]);
        widths[axis] = (float)fmax(fmin(warp_width_at(plane, sqrt(squares[axis])), room / plane->radius), 1);
    }
}

static bool is_in_cell(const Spot *spot, double x, double y)
{
    return x >= spot->first[0] && x <= spot->last[0] && y >= spot->first[1] && y <= spot->last[1];
}

static bool is_at_seam(const WarpPlane *plane, const Spot *spot)
{
    const double x = floor(spot->at[0]);
    const double y = floor(spot->at[1]);
    const int after = plane->is_nearest ? 0 : plane->radius;
    return (!is_in_cell(spot, x + 1 - plane->radius, y + 1 - plane->radius) ||
            !is_in_cell(spot, x + after, y + after)) &&
           spot->at[0] >= plane->low[0] && spot->at[0] <= plane->high[0] && spot->at[1] >= plane->low[1] &&
           spot->at[1] <= plane->high[1];
}

/* The sample that stands for one near the spot, which may be across a seam. */
static uint32_t find_tap(const Builder *self, const Spot *spot, double x, double y)
{
    const WarpPlane *plane = self->plane;
    WarpSource source = spot->source;
    source.at[0] = plane->in_origin[0] + x * plane->spacing[0];
    source.at[1] = plane->in_origin[1] + y * plane->spacing[1];
    if (self->curve->cross_seam && !is_in_cell(spot, x, y))
        self->curve->cross_seam(self->curve->context, &plane->sizes, &source);
    const Spot found = spot_of(plane, &source);
    uint32_t tap = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double nearest = floor(found.at[axis] - plane->lead + 0.5 + TIE_BREAK);
        const double within = fmax(fmin(nearest, found.last[axis]), found.first[axis]);
        tap |= (uint32_t)fmax(fmin(within, plane->in_count[axis] - 1), 0) << 16 * axis;
    }
    return tap;
}

static int64_t add_seam(Builder *self, const Spot *spot)
{
    const WarpPlane *plane = self->plane;
    const int side = 2 * plane->radius;
    WarpSeam seam = {0};
    for (int axis = 0; axis < 2 && !plane->is_nearest; axis++)
        seam.fractions[axis] = (float)(spot->at[axis] - floor(spot->at[axis]));
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            seam.taps[y * side + x] = find_tap(self, spot, floor(spot->at[0]) + x + 1 - plane->radius,
                                               floor(spot->at[1]) + y + 1 - plane->radius);
    }
    return builder_append(self, &seam, offsetof(WarpSeam, taps) + sizeof(*seam.taps) * side * side);
}

int builder_add_list(Builder *self, int left, int top, WarpTile *tile)
{
    const WarpPlane *plane = self->plane;
    struct {
        uint32_t place[2];
        float widths[2];
    } entries[WARP_TILE * WARP_TILE] = {0};
    *tile = (WarpTile){WARP_LISTED};
    for (int y = top; y < FFMIN(top + WARP_TILE, plane->out_count[1]); y++) {
        for (int x = left; x < FFMIN(left + WARP_TILE, plane->out_count[0]); x++) {
            const WarpSource source = builder_source(self, x, y);
            const Spot spot = spot_of(plane, &source);
            const int index = (y - top) * WARP_TILE + x - left;
            uint32_t *place = entries[index].place;
            float *widths = entries[index].widths;
            for (int axis = 0; axis < 2; axis++) {
                place[axis] = (uint32_t)llrint((spot.at[axis] + WARP_LIST_MARGIN) * (1 << WARP_LIST_FRACTION_BITS));
                widths[axis] = 1;
            }
            if (is_at_seam(plane, &spot)) {
                const int64_t seam = add_seam(self, &spot);
                if (seam < 0)
                    return (int)seam;
                place[0] = WARP_AT_SEAM;
                place[1] = (uint32_t)seam;
                tile->flags |= WARP_SEAMED;
            } else if (plane->ramp[0] > 0) {
                find_widths(self, &spot, x, y, widths);
                tile->flags |= widths[0] > 1 || widths[1] > 1 ? WARP_WIDENED : 0;
            }
        }
    }
    const size_t size = tile->flags & WARP_WIDENED ? sizeof(*entries) : sizeof(entries->place);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(entries); i++)
        memmove((uint8_t *)entries + i * size, &entries[i], size);
    const int64_t offset = builder_append(self, entries, size * FF_ARRAY_ELEMS(entries));
    tile->data = (uint32_t)offset;
    return (int)FFMIN(offset, 0);
}
