#include "geometry.h"

static Planes resized(Planes planes, int width, int height)
{
    planes.width = width;
    planes.height = height;
    for (Plane *plane = planes.at; plane < planes.at + 4; plane++) {
        plane->width = (width + plane->block_x - 1) / plane->block_x;
        plane->height = (height + plane->block_y - 1) / plane->block_y;
        plane->values = scratch(sizeof(double) * plane->width * plane->height);
    }
    return planes;
}

Planes planes_cropped(const Planes *in, int x, int y, int width, int height)
{
    const Planes out = resized(*in, width, height);
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &out.at[c];
        for (int k = 0; k < plane->height; k++) {
            for (int i = 0; i < plane->width; i++)
                *value_at(plane, i, k) = *value_at(&in->at[c], x / plane->block_x + i, y / plane->block_y + k);
        }
    }
    return out;
}

Planes planes_turned(const Planes *in, bool transposed, bool mirror_x, bool mirror_y)
{
    Planes out = *in;
    for (Plane *plane = out.at; transposed && plane < out.at + 4; plane++) {
        if (plane->block_x == plane->block_y)
            continue;
        const double last = plane->first_x + (plane->width - 1) * plane->block_x;
        plane->first_y = mirror_y ? in->width - last : plane->first_x;
        plane->first_x = 0.5;
        FFSWAP(int, plane->block_x, plane->block_y);
    }
    out = transposed ? resized(out, in->height, in->width) : resized(out, in->width, in->height);
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &out.at[c];
        for (int y = 0; y < plane->height; y++) {
            for (int x = 0; x < plane->width; x++)
                *value_at(plane, mirror_x ? plane->width - 1 - x : x, mirror_y ? plane->height - 1 - y : y) =
                    transposed ? *value_at(&in->at[c], y, x) : *value_at(&in->at[c], x, y);
        }
    }
    return out;
}

Planes planes_padded(const Planes *in, int x, int y, int width, int height, const double rgba[4])
{
    double colour[] = {rgba[0], rgba[1], rgba[2], rgba[3]};
    rgb_to_ycbcr(in->matrix, colour);
    const Planes out = resized(*in, width, height);
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &out.at[c];
        for (int k = 0; k < plane->height; k++) {
            for (int i = 0; i < plane->width; i++)
                *value_at(plane, i, k) = colour[c];
        }
        for (int k = 0; k < in->at[c].height; k++) {
            for (int i = 0; i < in->at[c].width; i++)
                *value_at(plane, x / plane->block_x + i, y / plane->block_y + k) = *value_at(&in->at[c], i, k);
        }
    }
    return out;
}
