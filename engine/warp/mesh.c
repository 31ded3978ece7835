#include "mesh.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "kernels/warp/warp.h"
#include "patch.h"

#define HALF_TILE ((WARP_TILE - 1) / 2.0)
#define BOX_SLACK (1.0 / 64) /* for the kernel's rounding */
#define SLOPE_STEP 0x1p-18
#define JUMP 1e4 /* a slope that only a tear in the mapping gives */

/* Where a cubic through the nodes is furthest from a smooth curve. */
static const double checks[][2] = {{0, 0},    {-1, 0},  {1, 0},     {0, -1},     {0, 1},      {-0.8, 0},   {0.8, 0},
                                   {0, -0.8}, {0, 0.8}, {0.8, 0.8}, {-0.8, 0.8}, {0.8, -0.8}, {-0.8, -0.8}};
enum { NODES = 16, PROBES = NODES + FF_ARRAY_ELEMS(checks) };

typedef struct Builder {
    const WarpPlane *plane;
    const WarpCurve *curve;
    uint8_t *bytes;
    size_t size, room;
} Builder;

/* A source, in the kernel's positions. */
typedef struct Spot {
    WarpSource source;
    double at[2];
    double first[2], last[2]; /* the cell's samples */
} Spot;

double warp_width_at(const WarpPlane *plane, double scale)
{
    return fmin(fmax(fmin(scale, plane->ramp[0] * scale + plane->ramp[1]), 1), WARP_MOST_WIDENING);
}

/* NaN is far away too. */
static double near_picture(const WarpPlane *plane, int axis, double position)
{
    return position > -WARP_LIST_MARGIN ? FFMIN(position, plane->in_count[axis] + WARP_LIST_MARGIN) : -WARP_LIST_MARGIN;
}

static Spot spot_of(const WarpPlane *plane, const WarpSource *source)
{
    Spot spot = {*source};
    for (int axis = 0; axis < 2; axis++) {
        const double origin = plane->in_origin[axis];
        const double density = 1 / plane->spacing[axis];
        spot.at[axis] = near_picture(plane, axis, (source->at[axis] - origin) * density + plane->lead);
        spot.first[axis] = ceil((source->cell[axis][0] - origin) * density);
        spot.last[axis] = ceil((source->cell[axis][1] - origin) * density) - 1;
    }
    return spot;
}

static WarpSource source_at(const Builder *self, double x, double y)
{
    const WarpPlane *plane = self->plane;
    const double point[] = {plane->out_origin[0] + x * plane->spacing[0], plane->out_origin[1] + y * plane->spacing[1]};
    WarpSource source = {.cell = {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}}};
    self->curve->locate(self->curve->context, &plane->sizes, point, &source);
    return source;
}

static Spot spot_at(const Builder *self, double x, double y)
{
    const WarpSource source = source_at(self, x, y);
    return spot_of(self->plane, &source);
}

/* Gives the offset of `size` more zeroed bytes, in units, or an AVERROR. */
static int64_t append(Builder *self, size_t size)
{
    const size_t start = self->size;
    self->size += size;
    if (self->size > self->room && av_reallocp(&self->bytes, self->room = self->size + self->size / 2) < 0)
        return AVERROR(ENOMEM);
    memset(self->bytes + start, 0, size);
    return (int64_t)(start / WARP_MESH_UNIT);
}

static void *item_at(const Builder *self, int64_t offset)
{
    return self->bytes + offset * WARP_MESH_UNIT;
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

/* Fits one axis. Returns whether that is close enough, and clear of seams. */
static bool fit_axis(const WarpPlane *plane, const Spot *probes, int axis, WarpTile *tile, WarpPatch *patch)
{
    Bicubic places;
    Bicubic scales;
    for (int i = 0; i < NODES; i++)
        places.at[i / 4][i % 4] = probes[i].at[axis];
    bicubic_fit(&places);
    double widest = 1;
    for (int i = 0; i < NODES; i++) {
        scales.at[i / 4][i % 4] = bicubic_steepness(&places, cubic_nodes[i % 4], cubic_nodes[i / 4]) / HALF_TILE;
        widest = fmax(widest, warp_width_at(plane, scales.at[i / 4][i % 4]));
    }
    bicubic_fit(&scales);

    bool fits = true;
    for (int i = NODES; i < PROBES; i++) {
        const double *point = checks[i - NODES];
        const double width = warp_width_at(plane, bicubic_steepness(&places, point[0], point[1]) / HALF_TILE);
        const double misplaced = bicubic_value(&places, point[0], point[1]) - probes[i].at[axis];
        const double missized = warp_width_at(plane, bicubic_value(&scales, point[0], point[1])) - width;
        fits &= fabs(misplaced) + fabs(missized) <= plane->tolerance * width;
        widest = fmax(widest, width);
    }
    const double swing = bicubic_swing(&places) + BOX_SLACK;
    const int first = (int)floor(places.at[0][0] - swing);
    const int last = (int)floor(places.at[0][0] + swing) + 1;
    const double reach = plane->radius * widest - 1;
    for (int i = 0; i < PROBES; i++)
        fits &= first - reach >= probes[i].first[axis] && last + reach <= probes[i].last[axis];

    tile->flags |= widest > 1 ? WARP_WIDENED : 0;
    tile->corners[0] |= (uint32_t)(uint16_t)first << 16 * axis;
    tile->corners[1] |= (uint32_t)(uint16_t)last << 16 * axis;
    places.at[0][0] -= first;
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            patch->places[axis][y][x] = (float)places.at[y][x];
            patch->residues[axis][y][x] = (float)(places.at[y][x] - patch->places[axis][y][x]);
            patch->scales[axis][y][x] = (float)scales.at[y][x];
        }
    }
    return fits;
}

/* A widened shape stops short of seams. */
static void find_widths(const Builder *self, const Spot *spot, int x, int y, float widths[2])
{
    const WarpPlane *plane = self->plane;
    double squares[2] = {0};
    for (int along = 0; along < 2; along++) {
        double slopes[2];
        for (int side = 1; side >= -1; side -= 2) {
            const WarpSource next = source_at(self, x + side * SLOPE_STEP * !along, y + side * SLOPE_STEP * along);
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
        const double nearest = floor(found.at[axis] - plane->lead + 0.5 + BOX_SLACK);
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
    const size_t size = offsetof(WarpSeam, taps) + sizeof(*seam.taps) * side * side;
    const int64_t offset = append(self, size);
    if (offset >= 0)
        memcpy(item_at(self, offset), &seam, size);
    return offset;
}

static int64_t add_list(Builder *self, int left, int top, WarpTile *tile)
{
    const WarpPlane *plane = self->plane;
    struct {
        uint32_t place[2];
        float widths[2];
    } entries[WARP_TILE * WARP_TILE] = {0};
    *tile = (WarpTile){WARP_LISTED};
    for (int y = top; y < FFMIN(top + WARP_TILE, plane->out_count[1]); y++) {
        for (int x = left; x < FFMIN(left + WARP_TILE, plane->out_count[0]); x++) {
            const Spot spot = spot_at(self, x, y);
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
                    return seam;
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
    const int64_t offset = append(self, size * FF_ARRAY_ELEMS(entries));
    for (size_t i = 0; offset >= 0 && i < FF_ARRAY_ELEMS(entries); i++)
        memcpy((uint8_t *)item_at(self, offset) + i * size, &entries[i], size);
    return offset;
}

static int add_tile(Builder *self, int index, int left, int top)
{
    Spot probes[PROBES];
    for (int i = 0; i < PROBES; i++) {
        const double x = i < NODES ? cubic_nodes[i % 4] : checks[i - NODES][0];
        const double y = i < NODES ? cubic_nodes[i / 4] : checks[i - NODES][1];
        probes[i] = spot_at(self, left + (x + 1) * HALF_TILE, top + (y + 1) * HALF_TILE);
    }
    WarpTile tile = {0};
    WarpPatch patch;
    int64_t offset = 0;
    if (is_hidden(self->plane, probes))
        tile.flags = WARP_HIDDEN;
    else if (!fit_axis(self->plane, probes, 0, &tile, &patch) || !fit_axis(self->plane, probes, 1, &tile, &patch))
        offset = add_list(self, left, top, &tile);
    else if ((offset = append(self, sizeof(patch))) >= 0)
        *(WarpPatch *)item_at(self, offset) = patch;
    if (offset < 0)
        return (int)offset;
    tile.data = (uint32_t)offset;
    *(WarpTile *)item_at(self, index) = tile;
    return 0;
}

int mesh_update(WarpMesh *mesh, GpuStream *stream, const WarpPlane *plane, const WarpCurve *curve)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in a zero's sign only costs a rebuild
    if (mesh->revision == curve->revision && !memcmp(&mesh->plane, plane, sizeof(*plane)))
        return 0;
    const int across = blocks_for(plane->out_count[0], WARP_TILE);
    const int count = across * blocks_for(plane->out_count[1], WARP_TILE);
    Builder builder = {plane, curve};
    int status = (int)append(&builder, count * sizeof(WarpTile));
    for (int i = 0; status >= 0 && i < count; i++)
        status = add_tile(&builder, i, i % across * WARP_TILE, i / across * WARP_TILE);
    /* Spare room keeps a mapping that commands move from allocating again and again. */
    if (status >= 0 && builder.size > mesh->buffer.size)
        status = gpu_buffer_reserve(stream, &mesh->buffer, builder.size + builder.size / 8);
    if (status >= 0)
        status = gpu_buffer_write(stream, &mesh->buffer, builder.bytes, builder.size);
    av_free(builder.bytes);
    mesh->plane = status < 0 ? (WarpPlane){0} : *plane;
    mesh->revision = curve->revision;
    return status;
}
