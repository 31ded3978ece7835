#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "mesh_builder.h"

double warp_width_at(const WarpPlane *plane, double scale)
{
    return fmin(fmax(fmin(scale, plane->ramp[0] * scale + plane->ramp[1]), 1), WARP_MOST_WIDENING);
}

static double near_picture(const WarpPlane *plane, int axis, double position)
{
    return position > -WARP_LIST_MARGIN ? FFMIN(position, plane->in_count[axis] + WARP_LIST_MARGIN) : -WARP_LIST_MARGIN;
}

Spot spot_of(const WarpPlane *plane, const WarpSource *source)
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

WarpSource builder_source(const Builder *self, double x, double y)
{
    const WarpPlane *plane = self->plane;
    const double point[] = {plane->out_origin[0] + x * plane->spacing[0], plane->out_origin[1] + y * plane->spacing[1]};
    WarpSource source = {.cell = {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}}};
    self->curve->locate(self->curve->context, &plane->sizes, point, &source);
    return source;
}

int64_t builder_append(Builder *self, const void *data, size_t size)
{
    const size_t start = self->size;
    self->size += size;
    if ((!self->bytes || self->size > self->room) &&
        av_reallocp(&self->bytes, self->room = self->size + self->size / 2) < 0)
        return AVERROR(ENOMEM);
    if (data)
        memcpy(self->bytes + start, data, size);
    else
        memset(self->bytes + start, 0, size);
    return (int64_t)(start / WARP_MESH_UNIT);
}

static int add_tile(Builder *self, int index, int left, int top)
{
    WarpTile tile;
    int status = builder_add_patches(self, left, top, &tile);
    if (status > 0)
        status = builder_add_list(self, left, top, &tile);
    if (status >= 0)
        ((WarpTile *)self->bytes)[index] = tile;
    return status;
}

int mesh_update(WarpMesh *mesh, GpuStream *stream, const WarpPlane *plane, const WarpCurve *curve)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in a zero's sign only costs a rebuild
    if (mesh->revision == curve->revision && !memcmp(&mesh->plane, plane, sizeof(*plane)))
        return 0;
    const int across = blocks_for(plane->out_count[0], WARP_TILE);
    const int count = across * blocks_for(plane->out_count[1], WARP_TILE);
    Builder builder = {plane, curve};
    int status = (int)builder_append(&builder, NULL, count * sizeof(WarpTile));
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
