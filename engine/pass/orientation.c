#include "orientation.h"

#include <libavutil/common.h>

static Orientation with_mirrors_swapped(Orientation orientation)
{
    return (orientation & TRANSPOSE) | (orientation & MIRROR_X ? MIRROR_Y : 0) |
           (orientation & MIRROR_Y ? MIRROR_X : 0);
}

Orientation orientation_then(Orientation first, Orientation second)
{
    return (second & TRANSPOSE ? with_mirrors_swapped(first) : first) ^ second;
}

Orientation orientation_inverse(Orientation orientation)
{
    return orientation & TRANSPOSE ? with_mirrors_swapped(orientation) : orientation;
}

const char *orientation_name(Orientation orientation)
{
    static const char *const names[] = {NULL,          "hflip", "vflip",  "reversal",
                                        "cclock_flip", "clock", "cclock", "clock_flip"};
    return names[orientation];
}

void video_turn(Video *video, Orientation orientation)
{
    if (!(orientation & TRANSPOSE))
        return;
    FFSWAP(int, video->width, video->height);
    if (video->aspect.num)
        video->aspect = av_inv_q(video->aspect);
}

static void mirror(Axis *axis)
{
    axis->origin = axis->extent - axis->origin - (axis->count - 1) * axis->spacing;
}

Image image_turned_truly(const Image *image, Orientation orientation)
{
    Image turned = *image;
    for (Component *component = turned.components; component < turned.components + 4; component++) {
        if (orientation & TRANSPOSE)
            FFSWAP(Axis, component->x, component->y);
        if (orientation & MIRROR_X)
            mirror(&component->x);
        if (orientation & MIRROR_Y)
            mirror(&component->y);
    }
    return turned;
}

/* Moves a truly turned axis by as much as puts that of a picture with no odd crop back on `site`. */
static void keep_siting(Axis *axis, double source_site, double site, bool mirrored)
{
    if (axis->spacing == 1)
        return;
    const int shift = av_log2(axis->spacing);
    Axis plain = axis_of(0, axis->extent, shift, source_site);
    if (mirrored)
        mirror(&plain);
    axis->origin += axis_of(0, axis->extent, shift, site).origin - plain.origin;
}

Image image_turned(const Image *image, Orientation orientation, enum AVChromaLocation siting)
{
    Image turned = image_turned_truly(image, orientation);
    const bool transposed = orientation & TRANSPOSE;
    if (transposed && image->layout.chroma_shift_x != image->layout.chroma_shift_y)
        return turned;
    const double sites[] = {site_across(siting), site_down(siting)};
    for (int i = 1; i <= 2; i++) {
        keep_siting(&turned.components[i].x, sites[transposed], sites[0], orientation & MIRROR_X);
        keep_siting(&turned.components[i].y, sites[!transposed], sites[1], orientation & MIRROR_Y);
    }
    return turned;
}

void image_reverse_rows(Image *image)
{
    for (Component *component = image->components; component < image->components + 4; component++) {
        component->grid.address += (int64_t)(component->y.count - 1) * component->grid.pitch;
        component->grid.pitch = -component->grid.pitch;
    }
}
